#nullable enable
using System;

namespace Samehit
{
    public readonly unsafe partial struct Shape
    {
        /// <summary>A surface of triangles, with three indices and optionally a material for each.</summary>
        public static Shape Mesh(
            ReadOnlySpan<Vec3> vertices,
            ReadOnlySpan<int> indices,
            ReadOnlySpan<ushort> materials = default,
            Tree tree = Tree.Wide)
        {
            int triangles = indices.Length / 3;
            Native.RequireLength(indices.Length, 3 * triangles, nameof(indices));
            Native.RequireLength(materials.Length, materials.IsEmpty ? 0 : triangles, nameof(materials));
            fixed (Vec3* firstVertex = vertices.View())
            fixed (int* firstIndex = indices.View())
            fixed (ushort* firstMaterial = materials.View())
            {
                var desc = new NativeMeshDesc
                {
                    Vertices = firstVertex,
                    VertexCount = (nuint)vertices.Length,
                    Indices = (uint*)firstIndex,
                    TriangleCount = (nuint)triangles,
                    Materials = firstMaterial,
                    Tree = tree,
                };
                NativeBuffers buffers;
                NativeShape shape;
                Native.samehit_mesh_sizes(&desc, &buffers).Check();
                using Block scratch = Provide(&buffers, 0, out Block memory);
                Native.samehit_build_mesh(&desc, &buffers, &shape).Check();
                return new(shape, memory);
            }
        }

        /// <summary>The convex hull of some points. With a budget of vertices it is simplified outward.</summary>
        public static Shape Hull(ReadOnlySpan<Vec3> points, uint maxVertices = 0)
        {
            fixed (Vec3* first = points.View())
            {
                var desc = new NativeHullDesc
                {
                    Points = first,
                    Count = (nuint)points.Length,
                    MaxVertices = maxVertices,
                };
                NativeBuffers buffers;
                NativeShape shape;
                Native.samehit_hull_sizes(&desc, &buffers).Check();
                using Block scratch = Provide(&buffers, 0, out Block memory);
                Native.samehit_build_hull(&desc, &buffers, &shape).Check();
                return new(shape, memory);
            }
        }

        /// <summary>
        /// A grid of heights, row by row and first along X, optionally with a hole or a material for each cell.
        /// </summary>
        public static Shape Heightfield(
            ReadOnlySpan<Real> heights,
            int columns,
            Real spacingX,
            Real spacingZ,
            ReadOnlySpan<bool> holes = default,
            ReadOnlySpan<ushort> materials = default)
        {
            int rows = columns > 0 ? heights.Length / columns : 0, cells = (columns - 1) * (rows - 1);
            Native.RequireLength(heights.Length, columns * rows, nameof(heights));
            Native.RequireLength(holes.Length, holes.IsEmpty ? 0 : cells, nameof(holes));
            Native.RequireLength(materials.Length, materials.IsEmpty ? 0 : cells, nameof(materials));
            fixed (Real* firstHeight = heights.View())
            fixed (bool* firstHole = holes.View())
            fixed (ushort* firstMaterial = materials.View())
            {
                var desc = new NativeHeightfieldDesc
                {
                    Heights = firstHeight,
                    Columns = (nuint)columns,
                    Rows = (nuint)rows,
                    Holes = (byte*)firstHole,
                    Materials = firstMaterial,
                    SpacingX = spacingX,
                    SpacingZ = spacingZ,
                };
                NativeBuffers buffers;
                NativeShape shape;
                Native.samehit_heightfield_sizes(&desc, &buffers).Check();
                using Block scratch = Provide(&buffers, 0, out Block memory);
                Native.samehit_build_heightfield(&desc, &buffers, &shape).Check();
                return new(shape, memory);
            }
        }

        /// <summary>Convex parts, each at its pose.</summary>
        public static Shape Compound(params Placed[] parts)
        {
            fixed (NativePlaced* first = Array.ConvertAll(parts, part => part.ToNative()))
            {
                var desc = new NativeCompoundDesc
                {
                    Parts = first,
                    Count = (nuint)parts.Length,
                };
                NativeBuffers buffers;
                NativeShape shape;
                Native.samehit_compound_sizes(&desc, &buffers).Check();
                using Block scratch = Provide(&buffers, 0, out Block memory);
                Native.samehit_build_compound(&desc, &buffers, &shape).Check(parts);
                return new(shape, memory);
            }
        }

        /// <summary>A ball around each point of a scan.</summary>
        public static Shape Points(ReadOnlySpan<Vec3> centers, Real radius)
        {
            fixed (Vec3* first = centers.View())
            {
                var desc = new NativePointsDesc
                {
                    Centers = first,
                    Count = (nuint)centers.Length,
                    Radius = radius,
                };
                NativeBuffers buffers;
                NativeShape shape;
                Native.samehit_points_sizes(&desc, &buffers).Check();
                using Block scratch = Provide(&buffers, 0, out Block memory);
                Native.samehit_build_points(&desc, &buffers, &shape).Check();
                return new(shape, memory);
            }
        }

        /// <summary>
        /// Voxels that can be edited from the least cell to the greatest. The spare bytes are for cells that edits
        /// fill.
        /// </summary>
        public static Shape Voxels(
            Real cellSize,
            Cell least,
            Cell greatest,
            ReadOnlySpan<Cell> filled,
            ReadOnlySpan<byte> materials = default,
            uint spareBytes = 0)
        {
            Native.RequireLength(materials.Length, materials.IsEmpty ? 0 : filled.Length, nameof(materials));
            fixed (Cell* firstCell = filled.View())
            fixed (byte* firstMaterial = materials.View())
            {
                var desc = new NativeVoxelsDesc
                {
                    Filled = firstCell,
                    Count = (nuint)filled.Length,
                    Materials = firstMaterial,
                    CellSize = cellSize,
                    HasBounds = true,
                    Least = least,
                    Greatest = greatest,
                };
                NativeBuffers buffers;
                NativeShape shape;
                Native.samehit_voxels_sizes(&desc, &buffers).Check();
                using Block scratch = Provide(&buffers, spareBytes, out Block memory);
                Native.samehit_build_voxels(&desc, &buffers, &shape).Check();
                return new(shape, memory);
            }
        }

        /// <summary>
        /// A copy of voxels, a terrain or a heightfield that a scene can edit. A heightfield may be given the range
        /// of heights that edits keep to, and voxels spare bytes for new cells.
        /// </summary>
        public Shape ToEditable(Real low = default, Real high = default, uint spareBytes = 0)
        {
            var desc = new NativeEditableDesc { Shape = Value, Low = low, High = high };
            NativeBuffers buffers;
            NativeShape shape;
            Native.samehit_editable_sizes(&desc, &buffers).Check();
            using Block scratch = Provide(&buffers, spareBytes, out Block memory);
            Native.samehit_build_editable(&desc, &buffers, &shape).Check(Memory);
            return new(shape, memory);
        }

        // Gives a builder its two buffers, and returns the scratch.
        private static Block Provide(NativeBuffers* buffers, uint spareBytes, out Block memory)
        {
            buffers->OutSize = checked(buffers->OutSize + spareBytes);
            memory = new Block(buffers->OutSize);
            var scratch = new Block(buffers->ScratchSize);
            buffers->Out = memory.Start;
            buffers->Scratch = scratch.Start;
            return scratch;
        }
    }
}
