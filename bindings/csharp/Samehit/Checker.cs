#nullable enable
using System;

namespace Samehit
{
    /// <summary>
    /// Checks a robot against itself and a scene. It is not a certified safety function. Every check writes to it, so
    /// give each thread one.
    /// </summary>
    public sealed unsafe class Checker : NativeObject
    {
        private readonly Scene? _scene;
        // What the attachments borrow.
        private readonly (uint Link, Placed Placed)[] _attachments;

        /// <summary>One that keeps to the rules as they are now.</summary>
        public Checker(Robot robot, CheckerRules rules)
        {
            (Robot, _scene, _attachments) = (robot, rules.Scene, rules.Attachments.ToArray());
            (Real[] padding, PartPair[] allowed) = (rules.Padding.ToArray(), rules.Allowed.ToArray());
            Native.RequireLength(padding.Length, padding.Length == 0 ? 0 : robot.Links.Count, nameof(rules.Padding));
            NativeAttachment[] attachments = Array.ConvertAll(
                _attachments,
                it => new NativeAttachment { Link = it.Link, Shape = it.Placed.Shape.Value, Pose = it.Placed.Pose });
            NativeCheckerDesc desc = Native.samehit_checker_desc_default();
            (desc.Robot, desc.Base, desc.Margin) = (robot.Value, rules.Base, rules.Margin);
            (desc.Mask, desc.IsLeaving) = (rules.Mask, rules.IsLeaving);
            (desc.AttachmentCount, desc.AllowedCount) = ((nuint)attachments.Length, (nuint)allowed.Length);
            desc.Scene = _scene == null ? null : _scene.Handle;
            fixed (Real* firstPadding = padding)
            fixed (NativeAttachment* firstAttachment = attachments)
            fixed (PartPair* firstAllowed = allowed)
            {
                desc.Padding = firstPadding;
                desc.Attachments = firstAttachment;
                desc.Allowed = firstAllowed;
                nuint size;
                void* handle;
                Native.samehit_checker_size(&desc, &size).Check();
                Done(Native.samehit_checker_init(Allocate(size), size, &desc, &handle));
            }
        }

        /// <summary>The robot.</summary>
        public Robot Robot { get; }

        // The handle, for a call that reads the scene too.
        private void* Live
        {
            get
            {
                _ = _scene == null ? null : _scene.Handle;
                return Handle;
            }
        }

        /// <summary>Whether any checked pair collides. None that does is missed.</summary>
        public bool Collides(ReadOnlySpan<Wide> state)
        {
            uint result;
            fixed (Wide* values = state.View())
            {
                Done(Native.samehit_checker_collides(Live, values, (nuint)state.Length, &result));
            }
            return result != 0;
        }

        /// <summary>The least distance over all checked pairs.</summary>
        public Clearance Clearance(ReadOnlySpan<Wide> state)
        {
            Clearance result;
            fixed (Wide* values = state.View())
            {
                Done(Native.samehit_checker_clearance(Live, values, (nuint)state.Length, &result));
            }
            return result;
        }

        /// <summary>The pairs that collide, in order.</summary>
        public Found<PartPair> Colliding(ReadOnlySpan<Wide> state, Span<PartPair> results)
        {
            NativeFound result;
            fixed (Wide* values = state.View())
            fixed (PartPair* first = results)
            {
                Done(Native.samehit_checker_colliding(
                    Live, values, (nuint)state.Length, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Each checked pair within a distance, the closest first.</summary>
        public Found<Clearance> PairsWithin(ReadOnlySpan<Wide> state, Real distance, Span<Clearance> results)
        {
            NativeFound result;
            fixed (Wide* values = state.View())
            fixed (Clearance* first = results)
            {
                Done(Native.samehit_checker_pairs_within(
                    Live, values, (nuint)state.Length, distance.Bits, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Writes the pose of every link in the world.</summary>
        public void LinkPoses(ReadOnlySpan<Wide> state, Span<Pose> poses)
        {
            fixed (Wide* values = state.View())
            fixed (Pose* first = poses)
            {
                Done(Native.samehit_checker_link_poses(Live, values, (nuint)state.Length, first, (nuint)poses.Length));
            }
        }

        /// <summary>Writes how fast a pair's distance grows with each joint.</summary>
        public void Gradient(ReadOnlySpan<Wide> state, Clearance pair, Span<Wide> slopes)
        {
            Native.RequireLength(slopes.Length, state.Length, nameof(slopes));
            fixed (Wide* values = state.View(), first = slopes)
            {
                Done(Native.samehit_checker_gradient(Live, values, (nuint)state.Length, &pair, first));
            }
        }

        /// <summary>
        /// Writes a column for each joint, for the point of a link that is at this point of the world.
        /// </summary>
        public void Jacobian(ReadOnlySpan<Wide> state, uint link, Vec3 point, Span<Twist> columns)
        {
            Native.RequireLength(columns.Length, state.Length, nameof(columns));
            fixed (Wide* values = state.View())
            fixed (Twist* first = columns)
            {
                Done(Native.samehit_checker_jacobian(Live, values, (nuint)state.Length, link, point, first));
            }
        }

        /// <summary>Starts the check of a straight line between two states, in place of any earlier one.</summary>
        public void BeginMotion(ReadOnlySpan<Wide> from, ReadOnlySpan<Wide> to)
        {
            Native.RequireLength(to.Length, from.Length, nameof(to));
            fixed (Wide* start = from.View(), end = to.View())
            {
                Done(Native.samehit_checker_begin_motion(Handle, start, end, (nuint)from.Length));
            }
        }

        /// <summary>
        /// Checks more of the motion, in at most so many steps. How they are split does not change the outcome.
        /// </summary>
        public Progress Advance(uint budget = 1000000)
        {
            Progress result;
            Done(Native.samehit_checker_advance(Live, budget, &result));
            return result;
        }
    }
}
