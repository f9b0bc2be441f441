#nullable enable
using System;

namespace Samehit
{
    public sealed unsafe partial class Scene
    {
        /// <summary>Whether the ray hits anything, and its first hit.</summary>
        public bool Raycast(Ray ray, out RayHit hit, Filter filter = default)
        {
            NativeFilter rules = filter.ToNative();
            RayHit result;
            Done(Native.samehit_scene_raycast(Handle, &ray, &rules, &result));
            return (hit = result).IsHit;
        }

        /// <summary>Whether the ray hits anything. It is quicker than finding what.</summary>
        public bool RaycastAny(Ray ray, Filter filter = default)
        {
            NativeFilter rules = filter.ToNative();
            uint result;
            Done(Native.samehit_scene_raycast_any(Handle, &ray, &rules, &result));
            return result != 0;
        }

        /// <summary>The ray's first hit on each piece, nearest first.</summary>
        public Found<RayHit> RaycastAll(Ray ray, Span<RayHit> results, Filter filter = default)
        {
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (RayHit* first = results)
            {
                Done(Native.samehit_scene_raycast_all(Handle, &ray, &rules, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Whether the sweep hits anything, and where it first stops.</summary>
        public bool Sweep(in Sweep sweep, out SweepHit hit, Filter filter = default)
        {
            NativeSweep native = sweep.ToNative();
            NativeFilter rules = filter.ToNative();
            SweepHit result;
            Done(Native.samehit_scene_sweep(Handle, &native, &rules, &result), sweep.Body.Shape.Memory);
            return (hit = result).IsHit;
        }

        /// <summary>Whether the sweep hits anything.</summary>
        public bool SweepAny(in Sweep sweep, Filter filter = default)
        {
            NativeSweep native = sweep.ToNative();
            NativeFilter rules = filter.ToNative();
            uint result;
            Done(Native.samehit_scene_sweep_any(Handle, &native, &rules, &result), sweep.Body.Shape.Memory);
            return result != 0;
        }

        /// <summary>Where each piece alone would stop the sweep, nearest first.</summary>
        public Found<SweepHit> SweepAll(in Sweep sweep, Span<SweepHit> results, Filter filter = default)
        {
            NativeSweep native = sweep.ToNative();
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (SweepHit* first = results)
            {
                Result code = Native.samehit_scene_sweep_all(
                    Handle, &native, &rules, first, (nuint)results.Length, &result);
                Done(code, sweep.Body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>Whether the flight runs into anything, and when it first does.</summary>
        public bool Impact(in Flight flight, out Impact impact, Filter filter = default)
        {
            NativeFlight native = flight.ToNative();
            NativeFilter rules = filter.ToNative();
            Impact result;
            Done(Native.samehit_scene_impact(Handle, &native, &rules, &result), flight.Body.Shape.Memory);
            return (impact = result).IsHit;
        }

        /// <summary>Whether the body touches or overlaps anything. A mesh is only its surface.</summary>
        public bool Overlaps(in Placed body, Filter filter = default)
        {
            NativePlaced native = body.ToNative();
            NativeFilter rules = filter.ToNative();
            uint result;
            Done(Native.samehit_scene_overlaps(Handle, &native, &rules, &result), body.Shape.Memory);
            return result != 0;
        }

        /// <summary>The colliders that the body touches or overlaps, by ascending id.</summary>
        public Found<uint> Overlapping(in Placed body, Span<uint> results, Filter filter = default)
        {
            NativePlaced native = body.ToNative();
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (uint* first = results)
            {
                Result code = Native.samehit_scene_overlapping(
                    Handle, &native, &rules, first, (nuint)results.Length, &result);
                Done(code, body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>Whether the point lies in a solid, within a closed mesh or under a heightfield.</summary>
        public bool Contains(Vec3 point, Filter filter = default)
        {
            NativeFilter rules = filter.ToNative();
            uint result;
            Done(Native.samehit_scene_contains(Handle, point, &rules, &result));
            return result != 0;
        }

        /// <summary>The colliders that the point lies in, by ascending id.</summary>
        public Found<uint> Containing(Vec3 point, Span<uint> results, Filter filter = default)
        {
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (uint* first = results)
            {
                Done(Native.samehit_scene_containing(Handle, point, &rules, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Whether anything is within reach of the body, and the least signed distance.</summary>
        public bool Nearest(in Placed body, Real reach, out Proximity nearest, Filter filter = default)
        {
            NativePlaced native = body.ToNative();
            NativeFilter rules = filter.ToNative();
            Proximity result;
            Done(Native.samehit_scene_nearest(Handle, &native, reach.Bits, &rules, &result), body.Shape.Memory);
            return (nearest = result).IsHit;
        }

        /// <summary>The nearest colliders within reach, nearest first.</summary>
        public Found<Proximity> NearestK(in Placed body, Real reach, Span<Proximity> results, Filter filter = default)
        {
            NativePlaced native = body.ToNative();
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (Proximity* first = results)
            {
                Result code = Native.samehit_scene_nearest_k(
                    Handle, &native, reach.Bits, &rules, first, (nuint)results.Length, &result);
                Done(code, body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>Whether a surface is within reach of the point, and its nearest point.</summary>
        public bool Project(Vec3 point, Real reach, out Proximity nearest, Filter filter = default)
        {
            NativeFilter rules = filter.ToNative();
            Proximity result;
            Done(Native.samehit_scene_project(Handle, point, reach.Bits, &rules, &result));
            return (nearest = result).IsHit;
        }

        /// <summary>A manifold for each piece within the margin of the body, with the normal toward the body.</summary>
        public Found<Manifold> ContactsWith(
            in Placed body, Real margin, Span<Manifold> results, Filter filter = default)
        {
            NativePlaced native = body.ToNative();
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (Manifold* first = results)
            {
                Result code = Native.samehit_scene_contacts_with(
                    Handle, &native, margin.Bits, &rules, first, (nuint)results.Length, &result);
                Done(code, body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>
        /// The same for a solver: no seams, and one for each normal. The span needs room for the unmerged ones.
        /// </summary>
        public Found<Manifold> MergedContactsWith(
            in Placed body, Real margin, Span<Manifold> results, Filter filter = default)
        {
            NativePlaced native = body.ToNative();
            NativeFilter rules = filter.ToNative();
            NativeFound result;
            fixed (Manifold* first = results)
            {
                Result code = Native.samehit_scene_merged_contacts_with(
                    Handle, &native, margin.Bits, &rules, first, (nuint)results.Length, &result);
                Done(code, body.Shape.Memory);
            }
            return new(results, result);
        }

        /// <summary>How far along a ray it leaves the solid of one of its hits, or null if it ends inside.</summary>
        public Real? RayExit(Ray ray, RayHit hit)
        {
            Real result;
            Done(Native.samehit_scene_ray_exit(Handle, &ray, &hit, &result));
            return result < 0 ? null : result;
        }
    }
}
