#nullable enable
using System;

namespace Samehit
{
    /// <summary>One of the characters that step together.</summary>
    public struct Member
    {
        /// <summary>That of its collider, or one that no collider has.</summary>
        public uint Id;

        /// <summary>Its shape and abilities.</summary>
        public Character Character;

        /// <summary>Where it starts.</summary>
        public CharacterState State;

        /// <summary>How it wants to move.</summary>
        public Vec3 Wish;

        /// <summary>Two that meet give way in inverse proportion. Zero counts as 1.</summary>
        public ushort Weight;

        internal readonly NativeMember ToNative() => new()
        {
            Id = Id,
            Character = Character.ToNative(),
            State = State,
            Wish = Wish,
            Weight = Weight,
        };
    }

    /// <summary>
    /// Room to step characters at once, so that they push each other and their order changes no bit. It keeps nothing
    /// between steps.
    /// </summary>
    public sealed unsafe class Crowd : NativeObject
    {
        private readonly NativeMember[] _members;
        private readonly nuint _size;

        /// <summary>Room for so many.</summary>
        public Crowd(int capacity)
        {
            nuint size;
            _members = new NativeMember[capacity];
            Native.samehit_crowd_scratch_size((nuint)capacity, &size).Check();
            Allocate(_size = size);
        }

        /// <summary>Writes one step for each member.</summary>
        public void Step(Scene scene, ReadOnlySpan<Member> members, Span<Step> steps, Obstacles obstacles = default)
        {
            Native.RequireLength(steps.Length, members.Length, nameof(steps));
            if (members.Length > _members.Length)
            {
                throw new ArgumentException($"There is room for {_members.Length}.", nameof(members));
            }
            for (int index = 0; index < members.Length; index++)
            {
                _members[index] = members.View()[index].ToNative();
            }
            NativeFilter filter = obstacles.Filter.ToNative();
            fixed (Surface* surfaces = obstacles.Surfaces.View())
            fixed (NativeMember* first = _members)
            fixed (Step* firstStep = steps)
            {
                NativeObstacles among = obstacles.ToNative(&filter, surfaces);
                var count = (nuint)members.Length;
                Done(Native.samehit_crowd_step(scene.Handle, first, count, &among, Handle, _size, firstStep), scene);
            }
            foreach (ref readonly Member member in members.View())
            {
                GC.KeepAlive(member.Character.Shape.Memory);
            }
        }
    }
}
