#nullable enable
using System;

namespace Samehit
{
    /// <summary>What a character meets. The default is every collider but the sensors, all solid.</summary>
    public readonly unsafe ref struct Obstacles
    {
        /// <summary>
        /// The colliders that a filter sees, with those that are not simply solid listed by ascending id.
        /// </summary>
        public Obstacles(Filter filter, ReadOnlySpan<Surface> surfaces = default)
        {
            Filter = filter;
            Surfaces = surfaces;
        }

        /// <summary>What it sees. Leave out its own collider here.</summary>
        public Filter Filter { get; }

        /// <summary>The colliders that are not simply solid.</summary>
        public ReadOnlySpan<Surface> Surfaces { get; }

        /// <summary>The colliders that a filter sees, all solid.</summary>
        public static implicit operator Obstacles(Filter filter) => new(filter);

        internal NativeObstacles ToNative(NativeFilter* filter, Surface* surfaces) =>
            new() { Filter = filter, Surfaces = surfaces, SurfaceCount = (nuint)Surfaces.Length };
    }

    public partial struct CharacterState
    {
        /// <summary>In the air at a position, for spawning and teleporting.</summary>
        public CharacterState(Vec3 position) : this() => Position = position;
    }

    /// <summary>
    /// How a character is shaped and what it can climb. What changes as it moves is its <c>CharacterState</c>.
    /// </summary>
    public unsafe struct Character
    {
        /// <summary>Any that can be swept.</summary>
        public Shape Shape;

        /// <summary>Against gravity. The shape's Y axis is turned to it.</summary>
        public Dir Up;

        /// <summary>The steepest ground, at most 86 degrees.</summary>
        public Angle MaxSlope;

        /// <summary>The tallest step that it climbs.</summary>
        public Real StepHeight;

        /// <summary>How far it follows ground that falls away.</summary>
        public Real SnapDistance;

        /// <summary>Ground that moves farther in a step leaves it behind.</summary>
        public Real MaxCarry;

        /// <summary>Zero, or the normal of a plane that it keeps to, for a 2D game.</summary>
        public Dir PlaneLock;

        /// <summary>The kilograms that it puts on a rigid body.</summary>
        public Real Mass;

        /// <summary>The newtons with which it pushes one.</summary>
        public Real Strength;

        /// <summary>
        /// One with +Y up, for ground of at most 45 degrees. It climbs no steps and does not snap until told how far.
        /// </summary>
        public Character(Shape shape) : this()
        {
            NativeCharacter defaults = Native.samehit_character_default();
            (Shape, Up, MaxSlope, MaxCarry) = (shape, defaults.Up, defaults.MaxSlope, defaults.MaxCarry);
        }

        /// <summary>
        /// Moves it by as much of a wish as the scene allows. The hits get every surface that it met. With dynamics,
        /// it weighs on bodies and pushes those among the hits in their next step.
        /// </summary>
        public readonly Step Step(
            Scene scene,
            CharacterState state,
            Vec3 wish,
            Obstacles obstacles = default,
            Span<CharacterHit> hits = default,
            Dynamics? dynamics = null)
        {
            NativeCharacter own = ToNative();
            NativeFilter filter = obstacles.Filter.ToNative();
            Step step;
            fixed (Surface* surfaces = obstacles.Surfaces.View())
            fixed (CharacterHit* first = hits)
            {
                NativeObstacles among = obstacles.ToNative(&filter, surfaces);
                var room = (nuint)hits.Length;
                Result result = dynamics == null
                    ? Native.samehit_character_step(scene.Handle, &own, &among, &state, wish, &step, first, room)
                    : Native.samehit_dynamics_step_character(
                        dynamics.Handle, scene.Handle, &own, &among, &state, wish, &step, first, room);
                GC.KeepAlive(dynamics);
                result.Check(scene, Shape.Memory);
            }
            return step;
        }

        /// <summary>
        /// Whether another has room to take its place with the feet where they are, to crouch or stand up. If so, the
        /// state becomes the other's.
        /// </summary>
        public readonly bool TryChangeTo(
            in Character other, Scene scene, ref CharacterState state, Obstacles obstacles = default)
        {
            NativeCharacter own = ToNative(), theirs = other.ToNative();
            NativeFilter filter = obstacles.Filter.ToNative();
            uint hasRoom;
            fixed (Surface* surfaces = obstacles.Surfaces.View())
            fixed (CharacterState* changed = &state)
            {
                NativeObstacles among = obstacles.ToNative(&filter, surfaces);
                Native.samehit_character_change(scene.Handle, &own, &theirs, &among, changed, &hasRoom)
                    .Check(Shape.Memory, other.Shape.Memory);
            }
            GC.KeepAlive(scene);
            return hasRoom != 0;
        }

        /// <summary>The pose of its shape at a position, for its own collider.</summary>
        public readonly Pose PoseAt(Vec3 position)
        {
            NativeCharacter own = ToNative();
            Pose result;
            Native.samehit_character_pose(&own, position, &result).Check(Shape.Memory);
            return result;
        }

        internal readonly NativeCharacter ToNative()
        {
            NativeCharacter native = Native.samehit_character_default();
            native.Shape = Shape.Value;
            native.Up = Up;
            native.MaxSlope = MaxSlope;
            native.StepHeight = StepHeight;
            native.SnapDistance = SnapDistance;
            native.MaxCarry = MaxCarry;
            native.PlaneLock = PlaneLock;
            native.Mass = Mass;
            native.Strength = Strength;
            return native;
        }
    }
}
