#nullable enable
using System;

namespace Samehit
{
    public sealed unsafe partial class Scene
    {
        /// <summary>A manifold for each two pieces of solid colliders within the margin, by ascending ids.</summary>
        public Found<Manifold> Contacts(Real margin, Span<Manifold> results)
        {
            NativeFound result;
            fixed (Manifold* first = results)
            {
                Done(Native.samehit_scene_contacts(Handle, margin.Bits, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>The same for a solver: no seams, and one for each normal.</summary>
        public Found<Manifold> MergedContacts(Real margin, Span<Manifold> results)
        {
            NativeFound result;
            fixed (Manifold* first = results)
            {
                Done(Native.samehit_scene_merged_contacts(Handle, margin.Bits, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Contacts with every normal at a right angle to <c>up</c>, for crowds.</summary>
        public Found<PlanarContact> PlanarContacts(Dir up, Real margin, Span<PlanarContact> results)
        {
            NativeFound result;
            fixed (PlanarContact* first = results)
            {
                Result code = Native.samehit_scene_planar_contacts(
                    Handle, up, margin.Bits, first, (nuint)results.Length, &result);
                Done(code);
            }
            return new(results, result);
        }

        /// <summary>The pairs with a sensor that overlap, by ascending ids.</summary>
        public Found<Pair> SensorOverlaps(Span<Pair> results)
        {
            NativeFound result;
            fixed (Pair* first = results)
            {
                Done(Native.samehit_scene_sensor_overlaps(Handle, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Each pair with a contact within the margin or a sensor overlap, by ascending ids.</summary>
        public Found<Pair> Touching(Real margin, Span<Pair> results)
        {
            NativeFound result;
            fixed (Pair* first = results)
            {
                Done(Native.samehit_scene_touching(Handle, margin.Bits, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>The pairs whose boxes are within the margin, by ascending ids.</summary>
        public Found<Pair> CandidatePairs(Real margin, Span<Pair> results)
        {
            NativeFound result;
            fixed (Pair* first = results)
            {
                Done(Native.samehit_scene_candidate_pairs(Handle, margin.Bits, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }
    }

    public unsafe partial struct PairEvent
    {
        /// <summary>
        /// The events between two answers of <c>Touching</c>. Keep the earlier one with your state, so that it rolls
        /// back too.
        /// </summary>
        public static Found<PairEvent> Between(
            ReadOnlySpan<Pair> before, ReadOnlySpan<Pair> now, Span<PairEvent> results)
        {
            NativeFound result;
            fixed (Pair* old = before.View(), fresh = now.View())
            fixed (PairEvent* first = results)
            {
                Native.samehit_pair_events(
                    old, (nuint)before.Length, fresh, (nuint)now.Length, first, (nuint)results.Length, &result).Check();
            }
            return new(results, result);
        }
    }
}
