#nullable enable
using System;
using System.Reflection;
using System.Runtime.CompilerServices;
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
            var memories = new WeakReference[5];
            Scene[] scenes = Orphans(memories);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Ray ray = Ray.Between(V(1, 9, 1), V(1, -9, 1));
            for (int height = 0; height < scenes.Length; height++)
            {
                Check(memories[height].IsAlive && scenes[height].Raycast(ray, out RayHit hit) && hit.Point.Y == height);
            }
            GC.KeepAlive(scenes);
        }

        // Scenes that alone refer to their meshes, each by another way.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private static Scene[] Orphans(WeakReference[] memories)
        {
            Shape Watched(int height)
            {
                Shape mesh = Shapes.Square(height);
                PropertyInfo memory =
                    typeof(Shape).GetProperty("Memory", BindingFlags.Instance | BindingFlags.NonPublic)!;
                memories[height] = new WeakReference(memory.GetValue(mesh));
                return mesh;
            }
            static Scene With(Shape shape)
            {
                var scene = new Scene(1);
                scene.Insert(new Collider(0, shape) { IsStatic = true });
                return scene;
            }
            Level level = With(Watched(4)).ToLevel();
            Scene[] scenes = { With(Watched(0)), new(1), new(1), With(Shapes.Square(8)), new(0, level) };
            scenes[1].CopyFrom(With(Watched(1)));
            scenes[2].Restore(Saved(With(Shapes.Square(2))), new[] { Shapes.Square(7), Watched(2), Shapes.Square(2) });
            scenes[3].Update(With(Watched(3))[0]);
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
