// The game of recorded.py, in C#, with the shots shared between two threads. With --left-handed first, the goal
// is at (-52.5, 0, 0) and faces +X.
using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Cleansheet;

static class Play
{
    const int Still = 30, Frames = 210, Every = 15, Shot = 9;
    const double Dt = 1.0 / 60.0, Gravity = -9.81;

    static List<double> Game(KeeperAsset asset, double[] shot)
    {
        double side = asset.LeftHanded ? -1 : 1;
        var keeper = new LiveKeeper(
            asset, level: shot[1], at: new Vec3(52.5 * side, 0, 0), facing: new Vec3(-side, 0, 0), seed: (long)shot[0]);
        if (shot[2] != 0) keeper.Order(OrderKind.Penalty, after: Still * Dt);
        Vec3 ball = new Vec3(shot[3], shot[4], shot[5]), velocity = new Vec3(0, 0, 0);
        var result = new List<double>();
        int outcome = 0;
        for (int number = 0; number < Frames; number++)
        {
            if (number == Still) velocity = new Vec3(shot[6], shot[7], shot[8]);
            if (number >= Still)
            {
                double y = ball.Y + velocity.Y * Dt + 0.5 * Gravity * Dt * Dt, rise = velocity.Y + Gravity * Dt;
                ball = new Vec3(ball.X + velocity.X * Dt, Math.Max(y, 0.11), ball.Z + velocity.Z * Dt);
                velocity = new Vec3(velocity.X, y < 0.11 ? 0.6 * Math.Abs(rise) : rise, velocity.Z);
            }
            KeeperFrame frame = keeper.Step(Dt, ball, velocity);
            ball = frame.Ball;
            velocity = frame.BallVelocity;
            foreach (KeeperEvent happened in frame.Events) outcome |= happened.Kind == EventKind.Catch ? 2 : 1;
            if (side * ball.X > 52.73 && side * ball.X < 53.5 && Math.Abs(ball.Z) < 3.72 && ball.Y < 2.5) outcome |= 4;
            if ((number + 1) % Every != 0) continue;
            foreach (Vec3 t in frame.Translations) result.AddRange(new[] { t.X, t.Y, t.Z });
            foreach (Quat r in frame.Rotations) result.AddRange(new[] { r.X, r.Y, r.Z, r.W });
        }
        result.Add(outcome);
        return result;
    }

    static void Main(string[] arguments)
    {
        int first = arguments.Length - 3;
        var asset = new KeeperAsset(File.ReadAllBytes(arguments[first]), leftHanded: arguments[0] == "--left-handed");
        byte[] shots = File.ReadAllBytes(arguments[first + 1]);
        var results = new List<double>[shots.Length / (8 * Shot)];
        Parallel.For(0, results.Length, new ParallelOptions { MaxDegreeOfParallelism = 2 }, index =>
        {
            var shot = new double[Shot];
            Buffer.BlockCopy(shots, 8 * Shot * index, shot, 0, 8 * Shot);
            results[index] = Game(asset, shot);
        });
        using (var file = new BinaryWriter(File.Create(arguments[first + 2])))
            foreach (List<double> result in results) result.ForEach(file.Write);
    }
}
