#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Samehit
{
    public sealed unsafe partial class Scene
    {
        private NativeShape[] _offered = Array.Empty<NativeShape>();
        private readonly Dictionary<ulong, Block?> _offeredByKey = new();
        private uint[]? _ids;

        /// <summary>
        /// Makes this a copy of a scene with the same capacity and level. It is the quick way to roll back.
        /// </summary>
        public void CopyFrom(Scene source)
        {
            Done(Native.samehit_scene_copy(Handle, source.Handle), source);
            _geometry.Clear();
            foreach (KeyValuePair<uint, Block> entry in source._geometry)
            {
                _geometry.Add(entry.Key, entry.Value);
            }
        }

        /// <summary>A hash of every collider, the same on every platform.</summary>
        public ulong Checksum()
        {
            ulong result;
            Done(Native.samehit_scene_checksum(Handle, &result));
            return result;
        }

        /// <summary>The length of a snapshot of it now.</summary>
        public int SnapshotLength()
        {
            nuint result;
            Done(Native.samehit_scene_snapshot_size(Handle, &result));
            return (int)result;
        }

        /// <summary>Writes every collider to the start of a span, as portable bytes, and gives their length.</summary>
        public int Snapshot(Span<byte> bytes)
        {
            fixed (byte* first = bytes)
            {
                Done(Native.samehit_scene_snapshot(Handle, first, (nuint)bytes.Length));
            }
            return SnapshotLength();
        }

        /// <summary>
        /// Replaces all colliders with a snapshot's, which finds built or cooked shapes among the geometry.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot, ReadOnlySpan<Shape> geometry = default) =>
            Restore(null, snapshot, geometry);

        internal void Restore(Dynamics? dynamics, ReadOnlySpan<byte> snapshot, ReadOnlySpan<Shape> geometry)
        {
            _ids ??= new uint[Capacity + (_level?.Count ?? 0)];
            Offer(geometry);
            (nuint size, nuint count) = ((nuint)snapshot.Length, (nuint)geometry.Length);
            fixed (byte* bytes = snapshot.View())
            fixed (NativeShape* shapes = _offered)
            {
                Result result = dynamics == null
                    ? Native.samehit_scene_restore(Handle, bytes, size, shapes, count)
                    : Native.samehit_dynamics_restore(dynamics.Handle, Handle, bytes, size, shapes, count);
                Done(result, dynamics);
            }
            _geometry.Clear();
            foreach (uint id in geometry.IsEmpty ? default : GetIds(_ids).Items)
            {
                _offeredByKey.TryGetValue(this[id].Shape.GetInfo().Key, out Block? memory);
                Keep(id, memory);
            }
            _offeredByKey.Clear();
        }

        // Of two shapes with one key, the library takes the first.
        private void Offer(ReadOnlySpan<Shape> geometry)
        {
            if (_offered.Length < geometry.Length)
            {
                _offered = new NativeShape[geometry.Length];
            }
            _offeredByKey.Clear();
            for (int index = geometry.Length - 1; index >= 0; index--)
            {
                _offered[index] = geometry.View()[index].Value;
                _offeredByKey[geometry.View()[index].GetInfo().Key] = geometry.View()[index].Memory;
            }
        }
    }

    public sealed unsafe partial class Dynamics
    {
        /// <summary>Makes this a copy of another. To roll back, copy the scene with it.</summary>
        public void CopyFrom(Dynamics source) => Done(Native.samehit_dynamics_copy(Handle, source.Handle), source);

        /// <summary>A hash of the bodies and their scene, the same on every platform.</summary>
        public ulong Checksum(Scene scene)
        {
            ulong result;
            Done(Native.samehit_dynamics_checksum(Handle, scene.Handle, &result), scene);
            return result;
        }

        /// <summary>The length of a snapshot of it now.</summary>
        public int SnapshotLength(Scene scene)
        {
            nuint result;
            Done(Native.samehit_dynamics_snapshot_size(Handle, scene.Handle, &result), scene);
            return (int)result;
        }

        /// <summary>
        /// Writes the bodies and their scene to the start of a span, as portable bytes, and gives their length.
        /// </summary>
        public int Snapshot(Scene scene, Span<byte> bytes)
        {
            fixed (byte* first = bytes)
            {
                Done(Native.samehit_dynamics_snapshot(Handle, scene.Handle, first, (nuint)bytes.Length), scene);
            }
            return SnapshotLength(scene);
        }

        /// <summary>
        /// Replaces the bodies and their scene with a snapshot's, which finds its shapes among the geometry.
        /// </summary>
        public void Restore(Scene scene, ReadOnlySpan<byte> snapshot, ReadOnlySpan<Shape> geometry = default) =>
            scene.Restore(this, snapshot, geometry);
    }

    /// <summary>Where two snapshots first differ.</summary>
    public readonly unsafe struct Difference
    {
        private Difference(NativeDifference native)
        {
            (Kind, Id, Other) = (native.Kind, native.Id, native.Other);
            Field = Marshal.PtrToStringAnsi((IntPtr)native.Field) ?? "";
        }

        /// <summary>In what.</summary>
        public DifferenceKind Kind { get; }

        /// <summary>The collider, body or joint.</summary>
        public uint Id { get; }

        /// <summary>For a contact, what the body touches.</summary>
        public uint Other { get; }

        /// <summary>The field's name, for people to read.</summary>
        public string Field { get; }

        /// <summary>Compares two snapshots of scenes, or two of dynamics, to find a desync.</summary>
        public static Difference Between(ReadOnlySpan<byte> a, ReadOnlySpan<byte> b)
        {
            NativeDifference result;
            fixed (byte* first = a.View(), second = b.View())
            {
                Native.samehit_snapshot_diff(first, (nuint)a.Length, second, (nuint)b.Length, &result).Check();
            }
            return new(result);
        }
    }
}
