#nullable enable
using System;
using System.Reflection;
using static Samehit.Tests.Checks;

namespace Samehit.Tests
{
    // Misuse is an exception, and geometry lives as long as anything needs it.
    internal static class Safety
    {
        internal static void Run(Robot robot)
        {
            Refusals();
            Disposal(robot);
            Lifetimes();
            NullPointers();
        }

        private static void Refusals()
        {
            using var scene = new Scene(2);
            scene.Insert(new Collider(41, Shape.Sphere(1)));
            byte[] before = Saved(scene);
            SamehitException taken = Throws<SamehitException>(() => scene.Insert(new Collider(41, Shape.Sphere(2))));
            Check(taken.Code == Result.DuplicateId && taken.Message.Contains("41"));
            Check(Throws<SamehitException>(() => scene.Insert(default)).Code == Result.NotMade);
            Check(Throws<SamehitException>(() => scene.Snapshot(new byte[8])).Code == Result.TooSmall);
            Check(Throws<SamehitException>(() => scene.Restore(new byte[80])).Code == Result.BadBytes);
            Check(Throws<SamehitException>(() => scene.SetBroadPhase((BroadPhase)9)).Code == Result.BadEnum);
            Check(Throws<SamehitException>(() => _ = new Scene(-1)).Code == Result.Scene);
            Throws<ArgumentException>(() => Shape.Mesh(new Vec3[3], new int[4]));
            Throws<ArgumentException>(() => Shape.Mesh(new Vec3[3], new int[6], new ushort[1]));
            Throws<ArgumentException>(() => Shape.Heightfield(new Real[6], 3, 1, 1, new bool[1]));
            Throws<ArgumentException>(() => scene.Edit(41, new Edit[2], new Edit[1]));
            Check(Difference.Between(before, Saved(scene)).Kind == DifferenceKind.None);
            scene.SetPose(41, V(1, 0, 0));
            Check(Difference.Between(before, Saved(scene)) is { Id: 41, Field: "position" });
        }

        private static byte[] Saved(Scene scene)
        {
            var bytes = new byte[scene.SnapshotLength()];
            scene.Snapshot(bytes);
            return bytes;
        }

        private static void Disposal(Robot robot)
        {
            var scene = new Scene(1);
            using var checker = new Checker(robot, new CheckerRules { Scene = scene });
            using var dynamics = new Dynamics(default);
            scene.Dispose();
            scene.Dispose();
            Throws<ObjectDisposedException>(() => scene.RaycastAny(default));
            Throws<ObjectDisposedException>(() => dynamics.Step(scene));
            Throws<ObjectDisposedException>(() => checker.Collides(new Wide[2]));
        }

        private static void Lifetimes()
        {
            Scene[] scenes = Orphans();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            // Memory that was freed would now hold these.
            var others = new Shape[64];
            for (int index = 0; index < others.Length; index++)
            {
                others[index] = Shape.FromBytes(Shapes.Square(-5).ToBytes());
            }
            for (int index = 0; index < scenes.Length; index++)
            {
                Check(scenes[index].Raycast(Ray.Between(V(1, 9, 1), V(1, -9, 1)), out RayHit hit));
                Check(hit.Point.Y == index);
            }
            GC.KeepAlive(others);
        }

        // Scenes that alone refer to their meshes, each by another way.
        [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
        private static Scene[] Orphans()
        {
            static Shape Mesh(int height) => Shape.FromBytes(Shapes.Square(height).ToBytes());
            static Scene With(Shape shape)
            {
                var scene = new Scene(1);
                scene.Insert(new Collider(0, shape) { IsStatic = true });
                return scene;
            }
            Scene[] scenes = { With(Mesh(0)), new(1), new(1), With(Mesh(8)), new(0, With(Mesh(4)).ToLevel()) };
            scenes[1].CopyFrom(With(Mesh(1)));
            scenes[2].Restore(Saved(With(Mesh(2))), new[] { Mesh(7), Mesh(2), Mesh(2) });
            scenes[3].Update(With(Mesh(3))[0]);
            return scenes;
        }

        // Every function of the C library that takes a pointer refuses a null one.
        private static void NullPointers()
        {
            int count = 0;
            Type native = typeof(Scene).Assembly.GetType("Samehit.Native", true)!;
            foreach (MethodInfo function in native.GetMethods(BindingFlags.Static | BindingFlags.NonPublic))
            {
                Type[] types = Array.ConvertAll(function.GetParameters(), it => it.ParameterType);
                if (function.ReturnType == typeof(Result) && Array.Exists(types, type => type.IsPointer))
                {
                    object?[] zeros = Array.ConvertAll(
                        types, type => type.IsPointer ? IntPtr.Zero : Activator.CreateInstance(type));
                    if (function.Invoke(null, zeros) is not Result.Null)
                    {
                        throw new InvalidOperationException($"{function.Name} does not refuse null.");
                    }
                    count++;
                }
            }
            Check(count > 150);
        }
    }
}
