#nullable enable
using System;

namespace Samehit
{
    public unsafe partial struct Rotation : IEquatable<Rotation>
    {
        /// <summary>No rotation.</summary>
        public static Rotation Identity => new() { W = Unit.One };

        /// <summary>The rotation that undoes this one.</summary>
        public readonly Rotation Inverse => Native.samehit_rotation_inverse(this);

        /// <summary>The right-handed rotation about an axis.</summary>
        public static Rotation FromAxisAngle(Dir axis, Angle angle)
        {
            Rotation result;
            Native.samehit_rotation_from_axis_angle(axis, angle.Bits, &result).Check();
            return result;
        }

        /// <summary>The shortest rotation that takes one direction to another.</summary>
        public static Rotation Between(Dir from, Dir to)
        {
            Rotation result;
            Native.samehit_rotation_between(from, to, &result).Check();
            return result;
        }

        /// <summary>The rotation that takes -Z to <c>forward</c>, and +Y as near to <c>up</c> as that allows.</summary>
        public static Rotation LookAt(Dir forward, Dir up)
        {
            Rotation result;
            Native.samehit_rotation_look_at(forward, up, &result).Check();
            return result;
        }

        /// <summary>The rotation of a quaternion of any length but zero, for authoring.</summary>
        public static Rotation FromDoubles(double x, double y, double z, double w)
        {
            Rotation result;
            Native.samehit_rotation_from_doubles(x, y, z, w, &result).Check();
            return result;
        }

        /// <summary>The rotation a fraction of the shorter way from one to the other.</summary>
        public static Rotation Slerp(Rotation a, Rotation b, Unit fraction) =>
            Native.samehit_rotation_slerp(a, b, fraction.Bits);

        /// <summary>The rotation by <c>b</c> and then by <c>a</c>.</summary>
        public static Rotation operator *(Rotation a, Rotation b) => Native.samehit_rotation_mul(a, b);

        /// <summary>The turned vector.</summary>
        public static Vec3 operator *(Rotation a, Vec3 b) => Native.samehit_rotation_apply(a, b);

        /// <summary>The turned direction.</summary>
        public static Dir operator *(Rotation a, Dir b)
        {
            Dir result;
            Native.samehit_rotation_apply_dir(a, b, &result).Check();
            return result;
        }

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Rotation a, Rotation b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z && a.W == b.W;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Rotation a, Rotation b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public readonly bool Equals(Rotation other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public readonly override bool Equals(object? obj) => obj is Rotation other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public readonly override int GetHashCode() => unchecked((((X.Bits * 31) + Y.Bits) * 31 + Z.Bits) * 31 + W.Bits);

        /// <summary>The quaternion, in brackets.</summary>
        public readonly override string ToString() => $"[{X}, {Y}, {Z}, {W}]";
    }

    public partial struct Pose : IEquatable<Pose>
    {
        /// <summary>The pose with this position and rotation.</summary>
        public Pose(Vec3 position, Rotation rotation) => (Position, Rotation) = (position, rotation);

        /// <summary>The pose at a position, not turned.</summary>
        public static implicit operator Pose(Vec3 position) => new(position, Rotation.Identity);

        /// <summary>The pose that undoes this one.</summary>
        public readonly Pose Inverse => Native.samehit_pose_inverse(this);

        /// <summary>Where <c>b</c> is, if it is given in the frame of <c>a</c>.</summary>
        public static Pose operator *(Pose a, Pose b) => Native.samehit_pose_mul(a, b);

        /// <summary>Where a point of its frame lies outside it.</summary>
        public readonly Vec3 TransformPoint(Vec3 point) => Native.samehit_pose_apply(this, point);

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Pose a, Pose b) => a.Position == b.Position && a.Rotation == b.Rotation;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Pose a, Pose b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public readonly bool Equals(Pose other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public readonly override bool Equals(object? obj) => obj is Pose other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public readonly override int GetHashCode() => Position.GetHashCode() ^ Rotation.GetHashCode();
    }
}
