#nullable enable
using System;

namespace Samehit
{
    /// <summary>
    /// A shape at a pose: the body of a query, or a target that answers as a scene of one collider does.
    /// </summary>
    public unsafe struct Placed
    {
        /// <summary>The shape.</summary>
        public Shape Shape;

        /// <summary>Where it is.</summary>
        public Pose Pose;

        /// <summary>The shape at a pose.</summary>
        public Placed(Shape shape, Pose pose) => (Shape, Pose) = (shape, pose);

        /// <summary>Whether the ray hits anything, and its first hit.</summary>
        public readonly bool Raycast(Ray ray, out RayHit hit)
        {
            NativePlaced target = ToNative();
            RayHit result;
            Native.samehit_placed_raycast(&target, &ray, &result).Check(Shape.Memory);
            return (hit = result).IsHit;
        }

        /// <summary>Whether the ray hits anything. It is quicker than finding what.</summary>
        public readonly bool RaycastAny(Ray ray)
        {
            NativePlaced target = ToNative();
            uint result;
            Native.samehit_placed_raycast_any(&target, &ray, &result).Check(Shape.Memory);
            return result != 0;
        }

        /// <summary>The ray's first hit on each piece, nearest first.</summary>
        public readonly Found<RayHit> RaycastAll(Ray ray, Span<RayHit> results)
        {
            NativePlaced target = ToNative();
            NativeFound result;
            fixed (RayHit* first = results)
            {
                Native.samehit_placed_raycast_all(&target, &ray, first, (nuint)results.Length, &result)
                    .Check(Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>Whether the sweep hits anything, and where it first stops.</summary>
        public readonly bool Sweep(in Sweep sweep, out SweepHit hit)
        {
            NativeSweep native = sweep.ToNative();
            NativePlaced target = ToNative();
            SweepHit result;
            Native.samehit_placed_sweep(&target, &native, &result).Check(Shape.Memory, sweep.Body.Shape.Memory);
            return (hit = result).IsHit;
        }

        /// <summary>Whether the sweep hits anything.</summary>
        public readonly bool SweepAny(in Sweep sweep)
        {
            NativeSweep native = sweep.ToNative();
            NativePlaced target = ToNative();
            uint result;
            Native.samehit_placed_sweep_any(&target, &native, &result).Check(Shape.Memory, sweep.Body.Shape.Memory);
            return result != 0;
        }

        /// <summary>Where each piece alone would stop the sweep, nearest first.</summary>
        public readonly Found<SweepHit> SweepAll(in Sweep sweep, Span<SweepHit> results)
        {
            NativeSweep native = sweep.ToNative();
            NativePlaced target = ToNative();
            NativeFound result;
            fixed (SweepHit* first = results)
            {
                Native.samehit_placed_sweep_all(&target, &native, first, (nuint)results.Length, &result)
                    .Check(Shape.Memory, sweep.Body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>Whether the flight runs into anything, and when it first does.</summary>
        public readonly bool Impact(in Flight flight, out Impact impact)
        {
            NativeFlight native = flight.ToNative();
            NativePlaced target = ToNative();
            Impact result;
            Native.samehit_placed_impact(&target, &native, &result).Check(Shape.Memory, flight.Body.Shape.Memory);
            return (impact = result).IsHit;
        }

        /// <summary>Whether the body touches or overlaps anything. A mesh is only its surface.</summary>
        public readonly bool Overlaps(in Placed body)
        {
            NativePlaced native = body.ToNative();
            NativePlaced target = ToNative();
            uint result;
            Native.samehit_placed_overlaps(&target, &native, &result).Check(Shape.Memory, body.Shape.Memory);
            return result != 0;
        }

        /// <summary>Whether the point lies in a solid, within a closed mesh or under a heightfield.</summary>
        public readonly bool Contains(Vec3 point)
        {
            NativePlaced target = ToNative();
            uint result;
            Native.samehit_placed_contains(&target, point, &result).Check(Shape.Memory);
            return result != 0;
        }

        /// <summary>Whether anything is within reach of the body, and the least signed distance.</summary>
        public readonly bool Nearest(in Placed body, Real reach, out Proximity nearest)
        {
            NativePlaced native = body.ToNative();
            NativePlaced target = ToNative();
            Proximity result;
            Native.samehit_placed_nearest(&target, &native, reach.Bits, &result).Check(Shape.Memory, body.Shape.Memory);
            return (nearest = result).IsHit;
        }

        /// <summary>Whether a surface is within reach of the point, and its nearest point.</summary>
        public readonly bool Project(Vec3 point, Real reach, out Proximity nearest)
        {
            NativePlaced target = ToNative();
            Proximity result;
            Native.samehit_placed_project(&target, point, reach.Bits, &result).Check(Shape.Memory);
            return (nearest = result).IsHit;
        }

        /// <summary>A manifold for each piece within the margin of the body, with the normal toward the body.</summary>
        public readonly Found<Manifold> ContactsWith(in Placed body, Real margin, Span<Manifold> results)
        {
            NativePlaced native = body.ToNative();
            NativePlaced target = ToNative();
            NativeFound result;
            fixed (Manifold* first = results)
            {
                Native.samehit_placed_contacts_with(
                    &target, &native, margin.Bits, first, (nuint)results.Length, &result)
                    .Check(Shape.Memory, body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>
        /// The same for a solver: no seams, and one for each normal. The span needs room for the unmerged ones.
        /// </summary>
        public readonly Found<Manifold> MergedContactsWith(in Placed body, Real margin, Span<Manifold> results)
        {
            NativePlaced native = body.ToNative();
            NativePlaced target = ToNative();
            NativeFound result;
            fixed (Manifold* first = results)
            {
                Native.samehit_placed_merged_contacts_with(
                    &target, &native, margin.Bits, first, (nuint)results.Length, &result)
                    .Check(Shape.Memory, body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>How far along a ray it leaves the solid of one of its hits, or null if it ends inside.</summary>
        public readonly Real? RayExit(Ray ray, RayHit hit)
        {
            NativePlaced target = ToNative();
            Real result;
            Native.samehit_placed_ray_exit(&target, &ray, &hit, &result).Check(Shape.Memory);
            return result < 0 ? null : result;
        }

        /// <summary>
        /// The lines that show it, for debug drawing. A circle gets <c>sides</c> of them, such as 24.
        /// </summary>
        public readonly Found<Segment> Outline(uint sides, Span<Segment> results)
        {
            NativePlaced target = ToNative();
            NativeFound result;
            fixed (Segment* first = results)
            {
                Native.samehit_placed_outline(&target, sides, first, (nuint)results.Length, &result)
                    .Check(Shape.Memory);
            }
            return new(results, result);
        }

        internal readonly NativePlaced ToNative() => new() { Shape = Shape.Value, Pose = Pose };
    }

    public unsafe partial struct Drive
    {
        /// <summary>
        /// Whether and when a footprint, whose pose is on the base, comes within the margin of an obstacle.
        /// </summary>
        public readonly bool TimeToCollision(in Placed footprint, in Placed obstacle, out Stop stop)
        {
            Drive drive = this;
            NativePlaced own = footprint.ToNative(), other = obstacle.ToNative();
            Stop result;
            Native.samehit_drive_time_to_collision(&drive, &own, &other, &result)
                .Check(footprint.Shape.Memory, obstacle.Shape.Memory);
            return (stop = result).IsHit;
        }
    }
}
