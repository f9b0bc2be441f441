#nullable enable

namespace Samehit
{
    public partial struct Ray
    {
        /// <summary>The ray from one point to another.</summary>
        public static Ray Between(Vec3 from, Vec3 to) => new() { From = from, To = to };

        /// <summary>The ray that goes so far along a direction. The greatest reach crosses the world.</summary>
        public static Ray Along(Vec3 from, Dir direction, Real reach) =>
            new() { From = from, IsDirected = true, Direction = direction, Reach = reach };
    }

    /// <summary>Which colliders a query sees. The default is every enabled one.</summary>
    public struct Filter
    {
        private uint _hiddenLayers;

        /// <summary>It does not see this group. Zero is no group.</summary>
        public uint Group;

        /// <summary>It does not see sensors.</summary>
        public bool SkipsSensors;

        /// <summary>One collider that it does not see, such as the shooter's.</summary>
        public uint? IgnoredId;

        /// <summary>Only colliders on one of these layers. At first it has every bit.</summary>
        public uint Mask { readonly get => ~_hiddenLayers; set => _hiddenLayers = ~value; }

        internal readonly NativeFilter ToNative()
        {
            NativeFilter native = Native.samehit_filter_default();
            native.Mask = Mask;
            native.Group = Group;
            native.SkipsSensors = SkipsSensors;
            native.HasIgnoredId = IgnoredId.HasValue;
            native.IgnoredId = IgnoredId.GetValueOrDefault();
            return native;
        }
    }

    /// <summary>A shape and the straight motion that it is to make.</summary>
    public struct Sweep
    {
        /// <summary>The shape at its start.</summary>
        public Placed Body;

        /// <summary>How far it goes.</summary>
        public Vec3 Motion;

        /// <summary>It passes through triangles from behind.</summary>
        public bool SkipsBackFaces;

        /// <summary>It passes through the pieces that it starts in.</summary>
        public bool SkipsStartedInside;

        /// <summary>The sweep of a body by a motion.</summary>
        public Sweep(Placed body, Vec3 motion) : this() => (Body, Motion) = (body, motion);

        internal readonly NativeSweep ToNative() => new()
        {
            Shape = Body.Shape.Value,
            Pose = Body.Pose,
            Motion = Motion,
            SkipsBackFaces = SkipsBackFaces,
            SkipsStartedInside = SkipsStartedInside,
        };
    }

    /// <summary>A shape that travels in a straight line while it spins about its origin.</summary>
    public readonly unsafe struct Flight
    {
        private readonly NativeFlight _native;

        /// <summary>The flight that travels so far and spins so much about an axis of the world.</summary>
        public Flight(Placed body, Vec3 travel, Dir axis, Turns spin)
        {
            _native = new() { Shape = body.Shape.Value, Pose = body.Pose, Travel = travel, Axis = axis, Spin = spin };
            Body = body;
        }

        /// <summary>The flight to another pose, turning the shorter way.</summary>
        public Flight(Placed body, Pose end)
        {
            _native = new() { Shape = body.Shape.Value, Pose = body.Pose, HasEnd = true, End = end };
            Body = body;
        }

        /// <summary>The shape at its start.</summary>
        public Placed Body { get; }

        /// <summary>Whether and when another flight runs into this one, the two flying at the same time.</summary>
        public bool Impact(in Flight other, out Impact impact)
        {
            NativeFlight own = _native, theirs = other._native;
            Impact result;
            Native.samehit_flight_impact(&own, &theirs, &result).Check(Body.Shape.Memory, other.Body.Shape.Memory);
            return (impact = result).IsHit;
        }

        internal NativeFlight ToNative() => _native;
    }
}
