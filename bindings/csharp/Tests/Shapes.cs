#nullable enable
using static Samehit.Tests.Checks;

namespace Samehit.Tests
{
    // Each way to make a shape, by the height that a falling ray finds.
    internal static class Shapes
    {
        internal static Shape Square(double height) => Shape.Mesh(
            new[] { V(0, height, 0), V(0, height, 4), V(4, height, 4), V(4, height, 0) },
            stackalloc[] { 0, 1, 2, 0, 2, 3 },
            stackalloc ushort[] { 7, 9 });

        internal static void Run()
        {
            Check(Stands(Shape.Sphere(5), 3, 4, 0) && Stands(Shape.Capsule(2, 5), 3, 6, 0));
            Check(Stands(Shape.Cylinder(2, 5), 3, 2, 0) && Stands(Shape.Cone(2, 4), 1, 1, 0));
            Check(Stands(Shape.Triangle(Vec3.Zero, V(0, 0, 4), V(4, 4, 0)), 1, 1, 1));
            Check(Stands(Shape.Plane(V(-1, 1, 0).Normalize()), 3, 3, 0));
            Check(Stands(Shape.Cuboid(V(1, 2, 3)).Rounded(1), 0, 3, 0));
            Check(Shape.Cuboid(V(1, 2, 3)).GetMassProperties().Volume == 48);

            Check(Drop(Square(1), 3, 1).Piece.Material == 9 && Square(1).GetInfo().Kind == ShapeKind.Mesh);
            Check(Stands(Shape.FromBytes(Square(1).ToBytes()).Scaled(V(2, 3, 1)), 7, 3, 1));
            Shape hull = Shape.Hull(new[] { V(0, 4, 0), V(4, 0, 0), V(0, 0, 4), Vec3.Zero });
            Check(Stands(Shape.Compound(Shape.Sphere(1).At(default), hull.At(V(5, 1, 0))), 6, 3, 1));
            Check(Stands(Shape.Points(new[] { Vec3.Zero, V(5, 2, 0) }, 1), 5, 3, 0));

            Shape field = Shape.Heightfield(new Real[] { 0, 2, 4, 0, 2, 4 }, 3, 2, 8, stackalloc[] { false, true });
            Check(Stands(field, 1, 1, 7) && !Drop(field, 3, 1).IsHit);
            var cell = new Cell { Y = 1, Z = 1 };
            Shape voxels = Shape.Voxels(2, default, new Cell { X = 7, Y = 7, Z = 7 }, new[] { cell });
            Shape terrain = field.ToEditable(-8, 8);
            using var scene = new Scene(2);
            scene.InsertAll(new[] { new Collider(0, terrain), new Collider(1, voxels) });
            var undo = new Edit[1];
            scene.Edit(0, new[] { new Edit { Kind =
                EditKind.Height, Cell = new() { Z = 1 }, Value = R(-6).Bits } }, undo);
            Check(Stands(terrain, 0, -3, 4) && Stands(voxels, 1, 4, 3));
            cell = voxels.CellOf(Drop(voxels, 1, 3).Piece.Part);
            scene.Edit(1, new[] { new Edit { Kind = EditKind.Clear, Cell = cell } }, undo);
            Check(!Drop(voxels, 1, 3).IsHit && undo[0].Kind == EditKind.Fill);
        }

        private static RayHit Drop(Shape shape, double x, double z)
        {
            shape.At(default).Raycast(Ray.Along(V(x, 20, z), -Dir.UnitY, Real.MaxValue), out RayHit hit);
            return hit;
        }

        private static bool Stands(Shape shape, double x, double height, double z) =>
            Drop(shape, x, z) is { IsHit: true } hit && Near(hit.Point, x, height, z);
    }
}
