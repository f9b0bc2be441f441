#nullable enable
using System;

namespace Samehit
{
    /// <summary>Any shape, in its own frame. Copies share their geometry, which is freed when none is left.</summary>
    public readonly unsafe partial struct Shape
    {
        internal Shape(NativeShape value, Block? memory)
        {
            Value = value;
            Memory = memory;
        }

        internal NativeShape Value { get; }

        internal Block? Memory { get; }

        /// <summary>A solid ball. With no radius it is a point.</summary>
        public static Shape Sphere(Real radius)
        {
            NativeShape shape;
            Native.samehit_sphere(radius.Bits, &shape).Check();
            return new(shape, null);
        }

        /// <summary>All points within a radius of a segment along Y.</summary>
        public static Shape Capsule(Real halfHeight, Real radius)
        {
            NativeShape shape;
            Native.samehit_capsule(halfHeight.Bits, radius.Bits, &shape).Check();
            return new(shape, null);
        }

        /// <summary>A solid box about its origin.</summary>
        public static Shape Cuboid(Vec3 halfExtents)
        {
            NativeShape shape;
            Native.samehit_cuboid(halfExtents, &shape).Check();
            return new(shape, null);
        }

        /// <summary>One triangle. Its front is the side from which the corners run counter-clockwise.</summary>
        public static Shape Triangle(Vec3 a, Vec3 b, Vec3 c)
        {
            NativeShape shape;
            Native.samehit_triangle(a, b, c, &shape).Check();
            return new(shape, null);
        }

        /// <summary>A solid cylinder along Y.</summary>
        public static Shape Cylinder(Real halfHeight, Real radius)
        {
            NativeShape shape;
            Native.samehit_cylinder(halfHeight.Bits, radius.Bits, &shape).Check();
            return new(shape, null);
        }

        /// <summary>A solid cone with its tip at +Y.</summary>
        public static Shape Cone(Real halfHeight, Real radius)
        {
            NativeShape shape;
            Native.samehit_cone(halfHeight.Bits, radius.Bits, &shape).Check();
            return new(shape, null);
        }

        /// <summary>All that is behind a plane through the origin.</summary>
        public static Shape Plane(Dir normal)
        {
            NativeShape shape;
            Native.samehit_plane(normal, &shape).Check();
            return new(shape, null);
        }

        /// <summary>Checks and copies what the command cooked, or what <c>ToBytes</c> gave.</summary>
        public static Shape FromBytes(ReadOnlySpan<byte> bytes)
        {
            Block memory = Block.CopyOf(bytes);
            NativeShape shape;
            Native.samehit_shape_from_bytes(memory.Start, (nuint)bytes.Length, &shape).Check();
            return new(shape, memory);
        }

        /// <summary>Built or edited geometry, as bytes that are the same on every platform.</summary>
        public byte[] ToBytes()
        {
            NativeShape shape = Value;
            nuint size;
            Native.samehit_shape_cooked_size(&shape, &size).Check();
            var bytes = new byte[size];
            fixed (byte* start = bytes)
            {
                Native.samehit_shape_cook(&shape, start, size).Check(Memory);
            }
            return bytes;
        }

        /// <summary>A box, triangle, cylinder, cone or hull, grown by a radius.</summary>
        public Shape Rounded(Real radius)
        {
            NativeShape shape = Value;
            Native.samehit_shape_rounded(&shape, radius.Bits, &shape).Check();
            return new(shape, Memory);
        }

        /// <summary>The shape with each of its axes multiplied by a factor. It shares the geometry.</summary>
        public Shape Scaled(Vec3 factors)
        {
            NativeShape shape = Value;
            Native.samehit_shape_scaled(&shape, factors, &shape).Check();
            return new(shape, Memory);
        }

        /// <summary>The shape at a pose, for a query.</summary>
        public Placed At(Pose pose) => new(this, pose);

        /// <summary>Its kind, key and box.</summary>
        public ShapeInfo GetInfo()
        {
            NativeShape shape = Value;
            ShapeInfo result;
            Native.samehit_shape_info(&shape, &result).Check(Memory);
            return result;
        }

        /// <summary>The volume, centre of mass and inertia of a solid.</summary>
        public MassProperties GetMassProperties()
        {
            NativeShape shape = Value;
            MassProperties result;
            Native.samehit_shape_mass_properties(&shape, &result).Check(Memory);
            return result;
        }

        /// <summary>The cell of voxels that a hit's part names.</summary>
        public Cell CellOf(uint part)
        {
            NativeShape shape = Value;
            Cell result;
            Native.samehit_voxels_cell_of(&shape, part, &result).Check(Memory);
            return result;
        }
    }
}
