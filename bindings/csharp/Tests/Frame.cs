#nullable enable
using System;
using static Samehit.Tests.Checks;

namespace Samehit.Tests
{
    // Every call that a game makes in a frame: each gives the right answer, and none makes garbage. Cubes with
    // ids 1, 2 and 3 span 4 to 6, 9 to 11 and 14 to 16 along X, and a floor lies at a height of -2.
    internal static class Frame
    {
        internal static void Run(Robot robot)
        {
            Shape[] geometry = { Shapes.Square(30) };
            using var start = new Scene(8);
            using var scene = new Scene(8);
            using var still = new Dynamics(new Capacities { Bodies = 1, IsForCopies = true });
            using var dynamics = new Dynamics(new Capacities { Bodies = 1, Contacts = 4, Joints = 1 });
            using var crowd = new Crowd(2);
            using var checker = new Checker(robot, new CheckerRules { Scene = scene, Base = V(3.25, 0, 0) });
            start.Insert(new Collider(0, Shape.Plane(Dir.UnitY), V(0, -2, 0)));
            start.Insert(new Collider(4, geometry[0]));
            for (uint id = 1; id <= 3; id++)
            {
                var cube = new Collider(id, Shape.Cuboid(V(1, 1, 1)), V(5 * id, 0, 0));
                (cube.Layers, cube.Group, cube.IsSensor) = (1u << (int)id, id, id == 2);
                start.Insert(cube);
            }
            RigidBody body = RigidBody.OfDensity(1);
            body.GravityScale = 0;
            still.Insert(start, 3, body);
            var members = new Member[2];

            for (int frame = 0; frame < 3; frame++)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                scene.CopyFrom(start);
                dynamics.CopyFrom(still);
                Casts(scene);
                Distances(scene);
                Arm(checker);
                Characters(scene, crowd, members);
                Bodies(scene, dynamics, geometry);
                Pairs(scene);
                Check(frame == 0 || GC.GetAllocatedBytesForCurrentThread() == before);
            }
            // This runtime does count garbage.
            long counted = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Check(GC.GetAllocatedBytesForCurrentThread() > counted);
        }

        private static void Casts(Scene scene)
        {
            Placed first = scene[1].Shape.At(scene[1].Pose), ball = Shape.Sphere(1).At(Vec3.Zero);
            Ray ray = Ray.Between(Vec3.Zero, V(16, 0, 0));
            Check(scene.Raycast(ray, out RayHit hit) && hit.Id == 1 && hit.Distance == 4 && hit.Normal == -Dir.UnitX);
            Check(scene.RayExit(ray, hit) == 6 && first.RayExit(Ray.Between(Vec3.Zero, V(5, 0, 0)), hit) == null);
            Check(scene.Raycast(ray, out hit, new Filter { Mask = 1 << 3 }) && hit.Id == 3);
            Check(scene.Raycast(ray, out hit, new Filter { IgnoredId = 1 }) && hit.Id == 2);
            Check(scene.Raycast(ray, out hit, new Filter { Group = 1, SkipsSensors = true }) && hit.Id == 3);
            Check(scene.RaycastAny(ray) && first.RaycastAny(ray));
            Span<RayHit> hits = stackalloc RayHit[2];
            Check(scene.RaycastAll(ray, hits) is { Count: 2, Overflowed: true } && hits[1].Distance == 9);
            Check(first.RaycastAll(ray, hits) is { Count: 1, Overflowed: false });

            var sweep = new Sweep(ball, V(12, 0, 0));
            Span<SweepHit> stops = stackalloc SweepHit[3];
            Check(scene.Sweep(sweep, out SweepHit stop) && Near(stop.Position, 3, 0, 0));
            Check(first.Sweep(sweep, out stop) && scene.SweepAny(sweep) && first.SweepAny(sweep));
            Check(scene.SweepAll(sweep, stops).Count == 2 && first.SweepAll(sweep, stops).Count == 1);
            var flight = new Flight(ball, V(12, 0, 0));
            var back = new Flight(ball.Shape.At(V(10, 0, 0)), V(-4, 0, 0), Dir.UnitY, Turns.FromDegrees(90));
            Check(scene.Impact(flight, out Impact impact) && first.Impact(flight, out impact));
            Check(Near(impact.Pose.Position.X, 3));
            Check(back.Impact(flight, out impact) && Near(impact.TargetPose.Position.X, 8));
            Check(new Drive { Speed = 2, Horizon = 4 }.TimeToCollision(ball, first, out Stop end));
            Check(Near(end.Time, 1.5));
            Check(first.Outline(24, stackalloc Segment[16]).Count == 12);
        }

        private static void Distances(Scene scene)
        {
            Placed first = scene[1].Shape.At(scene[1].Pose), body = Shape.Sphere(1).At(V(6.5, 0, 0));
            Span<uint> ids = stackalloc uint[8];
            Check(scene.Overlaps(body) && first.Overlaps(body) && scene.Overlapping(body, ids).Count == 1);
            Check(scene.Contains(V(10, 0, 0)) && !first.Contains(V(10, 0, 0)));
            Check(scene.Containing(V(15, 0, 0), ids)[0] == 3);
            Check(scene.Nearest(body, 9, out Proximity near) && first.Nearest(body, 9, out near));
            Check(Near(near.Distance, -0.5));
            Check(scene.NearestK(body, 9, stackalloc Proximity[3])[2].Id == 2);
            Check(scene.Project(V(15, 3, 0), 9, out near) && near.Distance == 2);
            Check(!first.Project(Vec3.Zero, 1, out near));
            Span<Manifold> manifolds = stackalloc Manifold[4];
            Check(scene.ContactsWith(body, 0, manifolds).Count == 1);
            Check(scene.MergedContactsWith(body, 0, manifolds)[0].A == 1);
            Check(first.ContactsWith(body, 0, manifolds).Count == 1);
            Check(first.MergedContactsWith(body, 0, manifolds).Count == 1);
            Check(Near(manifolds[0][0].Point, 6, 0, 0) && scene.GetIds(ids).Count == scene.Count);
        }

        // Its base of radius 0.12 is 0.75 from the first cube. Leaning, it reaches 1.01.
        private static void Arm(Checker checker)
        {
            Span<Wide> upright = stackalloc Wide[2], leaning = stackalloc Wide[] { Wide.Ratio(3, 2), 0 };
            Span<Wide> slopes = stackalloc Wide[2];
            Span<Twist> columns = stackalloc Twist[2];
            Check(checker.Robot.Links[2] == "lower" && checker.Robot.Joints[0].Upper == 2);
            Check(checker.Colliding(leaning, stackalloc PartPair[2])[0].B.Index == 1 && !checker.Collides(upright));
            Check(checker.PairsWithin(upright, R(0.64), stackalloc Clearance[4]).Count == 2);
            checker.Jacobian(upright, 2, V(3.25, 0, 1.35), columns);
            Check(Near((Real)columns[0].Linear.X, 1) && Near((Real)columns[1].Linear.X, 0.5));
            leaning[0] = Wide.Ratio(1, 2);
            checker.Gradient(leaning, checker.Clearance(leaning), slopes);
            Check(slopes[0] < 0);
        }

        private static void Characters(Scene scene, Crowd crowd, Member[] members)
        {
            Character small = new(Shape.Capsule(R(0.5), R(0.25))), tall = new(Shape.Capsule(1, R(0.25)));
            Span<CharacterHit> hits = stackalloc CharacterHit[4];
            Step step = small.Step(scene, new CharacterState(Vec3.Zero), V(9, 0, 0), hits: hits);
            Check(step.HasWall && Near(step.State.Position.X, 3.75) && hits[0].Id == 1);
            Span<Surface> door = stackalloc[] { new Surface { Id = 1, Solidity = Solidity.OneWay, Side = Dir.UnitX } };
            Check(small.Step(scene, step.State, V(3, 0, 0), new Obstacles(default, door)).State.Position.X > 6);
            Check(small.TryChangeTo(tall, scene, ref step.State));
            Check(Near(tall.PoseAt(step.State.Position).Position.Y, 0.5));

            members[0] = new Member { Id = 8, Character = small, Wish = V(0.25, 0, 0), Weight = 3 };
            members[1] = new Member { Id = 9, Character = small, Wish = V(-0.25, 0, 0), State = new(V(0.5, 0, 0)) };
            Span<Step> steps = stackalloc Step[2];
            crowd.Step(scene, members, steps);
            Check(Near(steps[0].State.Position.X, 0.125) && Near(steps[1].State.Position.X, 0.625));
        }

        // The third cube has a mass of 8, and an inertia of 16 / 3.
        private static void Bodies(Scene scene, Dynamics dynamics, Shape[] geometry)
        {
            Span<byte> saved = stackalloc byte[1024];
            saved = saved.Slice(0, dynamics.Snapshot(scene, saved));
            ulong checksum = dynamics.Checksum(scene);
            dynamics.ApplyImpulse(scene, 3, V(0, 0, 8));
            dynamics.ApplyForce(scene, 3, V(0, 480, 0));
            dynamics.ApplyAngularImpulse(scene, 3, V(16, 0, 0));
            dynamics.ApplyTorque(scene, 3, V(-640, 0, 0));
            Check(dynamics.Step(scene).Awake == 1 && dynamics.Settings.Hz == 60);
            Check(Near(dynamics[3].Velocity, 0, 1, 1) && Near(dynamics[3].AngularVelocity, 1, 0, 0));

            dynamics.Restore(scene, saved, geometry);
            var pusher = new Character(Shape.Sphere(R(0.5))) { Strength = 480 };
            pusher.Step(scene, new(V(13.25, 0, 0)), V(0.5, 0, 0), default, stackalloc CharacterHit[4], dynamics);
            dynamics.Step(scene);
            Check(Near(dynamics[3].Velocity.X, 1));
            dynamics.InsertJoint(scene, 0, new Joint { Kind = JointKind.Slider, Body = 3, Axis = Dir.UnitY });
            dynamics.SetMotor(0, -6, 100000);
            Span<BodyEvent> events = stackalloc BodyEvent[2];
            for (int tick = 0; tick < 20; tick++)
            {
                dynamics.Step(scene, events);
            }
            Check(dynamics.JointPosition(scene, 0) < R(-0.9) && events[0].Kind == BodyEventKind.Stayed);
            dynamics.Restore(scene, saved, geometry);
            Check(dynamics.Checksum(scene) == checksum);
        }

        private static void Pairs(Scene scene)
        {
            Span<Pair> before = stackalloc Pair[4], now = stackalloc Pair[4];
            before = scene.Touching(0, before).Items;
            scene.SetPoses(stackalloc[] { new Move { Id = 3, Pose = V(6.75, 0, 0) } });
            scene.SetPosition(2, V(8, 0, 0));
            now = scene.Touching(0, now).Items;
            Found<PairEvent> events = PairEvent.Between(before, now, stackalloc PairEvent[4]);
            Check(events.Count == 2 && events[1].Phase == Phase.Began && events[1].Pair.IsSensor);
            Check(scene.SensorOverlaps(now).Count == 1 && scene.CandidatePairs(0, now).Count == 2);
            Span<Manifold> manifolds = stackalloc Manifold[4];
            Check(scene.Contacts(0, manifolds).Count == 1);
            Check(scene.MergedContacts(0, manifolds)[0][3].Distance == R(-0.25));
            Check(Near(scene.PlanarContacts(Dir.UnitY, 0, stackalloc PlanarContact[1])[0].Distance, -0.25));
        }
    }
}
