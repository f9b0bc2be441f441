#nullable enable
using System;
using System.Collections.Generic;

namespace Samehit
{
    /// <summary>
    /// Static colliders that scenes share, and that their copies, checksums and snapshots take no time for.
    /// </summary>
    public sealed unsafe class Level
    {
        internal Level(Block? memory, void* handle, Dictionary<uint, Block> geometry, int count)
        {
            Memory = memory;
            Handle = handle;
            Geometry = geometry;
            Count = count;
        }

        /// <summary>The number of colliders.</summary>
        public int Count { get; }

        internal Block? Memory { get; }

        internal void* Handle { get; }

        internal Dictionary<uint, Block> Geometry { get; }
    }

    /// <summary>Colliders under ids that you choose. An answer depends on them and on the query alone.</summary>
    public sealed unsafe partial class Scene : NativeObject
    {
        // What the colliders' shapes borrow, by id, so that it lives as long as they do.
        private readonly Dictionary<uint, Block> _geometry = new();
        private readonly Level? _level;

        /// <summary>An empty scene with room for so many colliders beside those of a level.</summary>
        public Scene(int capacity, Level? level = null)
        {
            nuint size;
            void* handle;
            Native.samehit_scene_size((uint)capacity, &size).Check();
            (Capacity, _level) = (capacity, level);
            Result code = Native.samehit_scene_init(
                Allocate(size), size, (uint)capacity, level == null ? null : level.Handle, &handle);
            Done(code);
        }

        /// <summary>The most colliders of its own.</summary>
        public int Capacity { get; }

        /// <summary>The number of colliders, with those of the level.</summary>
        public int Count
        {
            get
            {
                nuint count;
                Done(Native.samehit_scene_count(Handle, &count));
                return (int)count;
            }
        }

        /// <summary>The collider with this id.</summary>
        public Collider this[uint id]
        {
            get
            {
                NativeCollider native;
                Done(Native.samehit_scene_get(Handle, id, &native));
                if (_level == null || !_level.Geometry.TryGetValue(id, out Block? memory))
                {
                    _geometry.TryGetValue(id, out memory);
                }
                return new(native, memory);
            }
        }

        /// <summary>The ids of all colliders, ascending.</summary>
        public Found<uint> GetIds(Span<uint> results)
        {
            NativeFound result;
            fixed (uint* first = results)
            {
                Done(Native.samehit_scene_ids(Handle, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>Adds a collider.</summary>
        public void Insert(in Collider collider)
        {
            NativeCollider native = collider.ToNative();
            Done(Native.samehit_scene_insert(Handle, &native));
            Keep(collider.Id, collider.Shape.Memory);
        }

        /// <summary>Changes every field of the collider that has this one's id.</summary>
        public void Update(in Collider collider)
        {
            NativeCollider native = collider.ToNative();
            Done(Native.samehit_scene_update(Handle, &native));
            Keep(collider.Id, collider.Shape.Memory);
        }

        /// <summary>Adds many colliders, all or none. It is the quick way to load.</summary>
        public void InsertAll(ReadOnlySpan<Collider> colliders)
        {
            var native = new NativeCollider[colliders.Length];
            for (int index = 0; index < native.Length; index++)
            {
                native[index] = colliders.View()[index].ToNative();
            }
            fixed (NativeCollider* first = native)
            {
                Done(Native.samehit_scene_insert_all(Handle, first, (nuint)native.Length));
            }
            foreach (ref readonly Collider collider in colliders.View())
            {
                Keep(collider.Id, collider.Shape.Memory);
            }
        }

        /// <summary>Takes a collider out.</summary>
        public void Remove(uint id)
        {
            Done(Native.samehit_scene_remove(Handle, id));
            _geometry.Remove(id);
        }

        /// <summary>Takes out all colliders but those of the level.</summary>
        public void Clear()
        {
            Done(Native.samehit_scene_clear(Handle));
            _geometry.Clear();
        }

        /// <summary>Moves and turns a collider.</summary>
        public void SetPose(uint id, Pose pose) => Done(Native.samehit_scene_set_pose(Handle, id, pose));

        /// <summary>Moves a collider, and keeps its rotation.</summary>
        public void SetPosition(uint id, Vec3 position) =>
            Done(Native.samehit_scene_set_position(Handle, id, position));

        /// <summary>Moves many colliders, all or none.</summary>
        public void SetPoses(ReadOnlySpan<Move> moves)
        {
            fixed (Move* first = moves.View())
            {
                Done(Native.samehit_scene_set_poses(Handle, first, (nuint)moves.Length));
            }
        }

        /// <summary>
        /// Edits a collider's voxels or terrain, all or none, and writes as many edits that take those back. Every
        /// copy of the shape sees them, so no copy or snapshot of the scene does that.
        /// </summary>
        public void Edit(uint id, ReadOnlySpan<Edit> edits, Span<Edit> undo)
        {
            Native.RequireLength(undo.Length, edits.Length, nameof(undo));
            fixed (Edit* first = edits.View(), firstUndo = undo)
            {
                Done(Native.samehit_scene_edit(Handle, id, first, (nuint)edits.Length, firstUndo));
            }
        }

        /// <summary>Subtracts a point from every position, without loss.</summary>
        public void ShiftOrigin(Vec3 origin) => Done(Native.samehit_scene_shift_origin(Handle, origin));

        /// <summary>
        /// Builds the broad phase anew. A grid needs bounds, and a grid or a hash the size of a cell.
        /// </summary>
        public void SetBroadPhase(BroadPhase kind, Real cellSize = default, Aabb bounds = default) =>
            Done(Native.samehit_scene_set_broad_phase(Handle, kind, bounds, cellSize.Bits));

        /// <summary>
        /// Turns a scene whose colliders are all static into a level. The scene is then as if disposed of.
        /// </summary>
        public Level ToLevel()
        {
            int count = Count;
            void* handle;
            Done(Native.samehit_level_from_scene(Handle, &handle));
            return new(GiveUpMemory(), handle, _geometry, count);
        }

        private void Keep(uint id, Block? memory)
        {
            if (memory == null)
            {
                _geometry.Remove(id);
            }
            else
            {
                _geometry[id] = memory;
            }
        }
    }
}
