#nullable enable
using System;
using static Samehit.Tests.Checks;

namespace Samehit.Tests
{
    // The game of bindings/scenario.
    internal sealed class Scenario : IDisposable
    {
        private const uint LevelId = 0, TopCrate = 4;

        private readonly Digest _digest = new();
        private readonly Scene _scene = new(16);
        private readonly Dynamics _dynamics = new(new Capacities { Bodies = 4, Contacts = 32 });
        private readonly Shape _level;

        internal Scenario(byte[] cooked)
        {
            _level = Shape.FromBytes(cooked);
            _scene.Insert(new Collider(LevelId, _level) { IsStatic = true });
            for (uint id = 1; id <= TopCrate; id++)
            {
                _scene.Insert(new Collider(id, Shape.Cuboid(V(0.5, 0.5, 0.5)), V(0, id - 0.5, -5)));
                _dynamics.Insert(_scene, id, RigidBody.OfMass(20));
            }
            _digest.Add(_scene.Checksum());
        }

        public void Dispose()
        {
            _scene.Dispose();
            _dynamics.Dispose();
        }

        internal void Play(Robot robot)
        {
            Console.WriteLine(_digest.Line("load"));
            Vec3 player = Walk();
            Console.WriteLine(_digest.Line("walk"));
            RayHit shot = Shoot(player);
            Console.WriteLine(_digest.Line("shoot"));
            byte[] saved = Topple(shot);
            Console.WriteLine(_digest.Line("topple"));
            RollBack(saved);
            Console.WriteLine(_digest.Line("rollback"));
            CheckRobot(robot);
            Console.WriteLine(_digest.Line("robot"));
        }

        private Vec3 Walk()
        {
            var player =
                new Character(Shape.Capsule(R(0.5), R(0.25))) { StepHeight = R(0.375), SnapDistance = R(0.25) };
            var state = new CharacterState(V(0, 1, 0));
            for (int tick = 0; tick < 90; tick++)
            {
                state = player.Step(_scene, state, V(0.125, -0.0625, 0.03125)).State;
                _digest.Add(state.Position);
                _digest.Add(state.IsOnGround ? 1 : 0);
            }
            Check(Near(state.Position.X, 7.75) && Near(state.Position.Y, 1));
            return state.Position;
        }

        private RayHit Shoot(Vec3 from)
        {
            RayHit hit = default;
            for (int height = -2; height <= 7; height++)
            {
                Check(_scene.Raycast(Ray.Between(from, new Vec3(0, Real.Ratio(height, 2), -5)), out hit));
                _digest.Add(hit.Id);
                _digest.Add(hit.Distance.Bits);
                _digest.Add(hit.Point);
                _digest.Add(hit.Normal.X.Bits, hit.Normal.Y.Bits, hit.Normal.Z.Bits);
            }
            var toss = new Sweep(Shape.Sphere(R(0.125)).At(from), V(0, 1.5, -5) - from);
            Check(_scene.Sweep(toss, out SweepHit stop) && stop.Id == 2 && hit.Id == TopCrate);
            _digest.Add(stop.Position);
            return hit;
        }

        private byte[] Topple(RayHit shot)
        {
            _dynamics.ApplyImpulse(_scene, shot.Id, new Vec3(-80, 0, -60), shot.Point);
            Tick(20);
            var saved = new byte[_dynamics.SnapshotLength(_scene)];
            _dynamics.Snapshot(_scene, saved);
            Array.ForEach(saved, value => _digest.Add((int)value));
            Tick(160);
            Check(Near(_scene[TopCrate].Pose.Position.Y, 0.5));
            _digest.Add(_scene[TopCrate].Pose.Position);
            return saved;
        }

        private void RollBack(byte[] saved)
        {
            ulong end = _dynamics.Checksum(_scene);
            _dynamics.Restore(_scene, saved, new[] { _level });
            Check(_dynamics.Checksum(_scene) != end);
            Tick(160);
            Check(_dynamics.Checksum(_scene) == end);
        }

        private void Tick(int ticks)
        {
            for (int tick = 0; tick < ticks; tick++)
            {
                _dynamics.Step(_scene);
                _digest.Add(_dynamics.Checksum(_scene));
            }
        }

        private void CheckRobot(Robot robot)
        {
            var stand = new Pose(V(7.5, 0.375, 0), Rotation.FromAxisAngle(Dir.UnitX, Angle.FromDegrees(-90)));
            using var checker =
                new Checker(robot, new CheckerRules { Scene = _scene, Base = stand, Margin = R(0.015625) });
            Wide[] home = { 0, 0 }, away = { -1, R(-0.5) }, toward = { 1, R(0.5) };
            var poses = new Pose[3];
            foreach (Wide[] state in new[] { home, away, toward })
            {
                Check(checker.Collides(state) == (state == toward));
                checker.LinkPoses(state, poses);
                _digest.Add(checker.Clearance(state).Distance.Bits);
                _digest.Add(poses[2].Position);
            }
            foreach (Wide[] to in new[] { away, toward })
            {
                checker.BeginMotion(home, to);
                Progress progress = checker.Advance();
                Check(progress.Verdict == (to == away ? Verdict.Free : Verdict.Blocked));
                _digest.Add(progress.Verified.Bits);
            }
        }
    }
}
