// Checks of Cleansheet.cs. `Checks keeper.bin NAME` runs one, and fails by throwing.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Cleansheet;

static class Checks
{
    const double Dt = 1.0 / 60.0;
    static readonly Vec3 Spot = new Vec3(1, 0.11, 16);
    static byte[] bytes;

    static void Main(string[] arguments)
    {
        bytes = File.ReadAllBytes(arguments[0]);
        typeof(Checks).GetMethod(arguments[1]).Invoke(null, new object[] { new KeeperAsset(bytes) });
    }

    static void Require(bool condition, string what)
    {
        if (!condition) throw new Exception(what);
    }

    static void Throws<T>(Action action, Func<T, bool> right) where T : Exception
    {
        try { action(); }
        catch (T error) when (right(error)) { return; }
        throw new Exception("Nothing was thrown.");
    }

    static void Refuses(Status status, string words, Action action) =>
        Throws<KeeperException>(action, error => error.Status == status && error.Message.Contains(words));

    /// <summary>A shot at chest height, a metre to one side. With side -1 it is mirrored.</summary>
    static void Shoot(LiveKeeper keeper, Action<KeeperFrame> see, double side = 1, bool mayHandle = true)
    {
        Vec3 ball = new Vec3(side * Spot.X, Spot.Y, Spot.Z), velocity = new Vec3(0, 5.9, -16);
        for (int number = 0; number < 150; number++)
        {
            ball = new Vec3(ball.X + velocity.X * Dt, ball.Y + velocity.Y * Dt, ball.Z + velocity.Z * Dt);
            KeeperFrame frame = keeper.Step(Dt, ball, new Vec3(velocity.X, velocity.Y - 9.81 * Dt, velocity.Z), null, mayHandle);
            ball = frame.Ball;
            velocity = frame.BallVelocity;
            see(frame);
        }
    }

    /// <summary>Every number of a frame, mirrored if side is -1.</summary>
    static IEnumerable<double> Numbers(KeeperFrame frame, double side = 1) =>
        frame.Translations.Concat(frame.Events.Select(e => e.Position)).Concat(new[] { frame.Ball, frame.BallVelocity })
            .SelectMany(v => new[] { side * v.X, v.Y, v.Z })
            .Concat(frame.Rotations.Concat(new[] { frame.BallRotation }).SelectMany(q => new[] { q.X, side * q.Y, side * q.Z, q.W }))
            .Concat(frame.Events.SelectMany(e => new[] { (double)e.Kind, (double?)e.Part ?? -1, e.Time, e.Speed }))
            .Concat(new[] { frame.Time, (double)frame.Activity, frame.Held ? 1 : 0, frame.Touched ? 1 : 0 });

    static List<double> Record(LiveKeeper keeper, double side = 1)
    {
        var numbers = new List<double>();
        Shoot(keeper, frame => numbers.AddRange(Numbers(frame, side)), side);
        return numbers;
    }

    public static void Bones(KeeperAsset asset) => Console.Write(string.Join("\n", asset.Bones));

    public static void Catch(KeeperAsset asset)
    {
        var events = new List<KeeperEvent>();
        var activities = new HashSet<ActivityKind>();
        KeeperFrame last = null;
        Shoot(new LiveKeeper(asset, Level.Perfect), frame =>
        {
            events.AddRange(frame.Events);
            activities.Add(frame.Activity);
            last = frame;
        });
        KeeperEvent touch = events[0], caught = events.Single(e => e.Kind == EventKind.Catch);
        Require(touch.Kind == EventKind.Touch && touch.Part >= PartKind.LeftPalm && caught.Part == null, "kinds and parts");
        Require(touch.Time > 0.6 && touch.Time < 1.1 && touch.Speed > 5 && Math.Abs(touch.Position.X - 1) < 0.01, "the touch");
        Require(last.Held && last.Touched && Math.Abs(last.Time - 2.5) < 1e-9 && last.Ball.Z > 0, "the last frame");
        Require(activities.Contains(ActivityKind.Save), "the activity");
        Shoot(new LiveKeeper(asset, Level.Perfect), frame => Require(!frame.Held, "mayHandle"), mayHandle: false);
    }

    public static void Options(KeeperAsset asset)
    {
        var keepers = new[]
        {
            new LiveKeeper(asset),
            new LiveKeeper(asset, Level.Amateur),
            new LiveKeeper(asset, seed: 1L << 40),
            new LiveKeeper(asset, offset: 0.05),
            new LiveKeeper(asset, at: new Vec3(1, 0, 0)),
            new LiveKeeper(asset, facing: new Vec3(0.2, 0, 1)),
            new LiveKeeper(asset, goal: new GoalSize { Width = 5 }),
            new LiveKeeper(asset, skill: new KeeperSkill { Reaction = 0.4 }),
            new LiveKeeper(asset, skill: new KeeperSkill { Reading = 0 }),
            new LiveKeeper(asset, skill: new KeeperSkill { HandError = 0 }),
            new LiveKeeper(asset, skill: new KeeperSkill { Handling = 5 }),
            new LiveKeeper(asset, skill: new KeeperSkill { Athleticism = 0.8 }),
        };
        var games = keepers.Select(keeper => Record(keeper)).ToList();
        for (int index = 1; index < games.Count; index++) Require(!games[index].SequenceEqual(games[0]), $"option {index}");
        Require(Record(new LiveKeeper(asset, Level.Pro)).SequenceEqual(games[0]), "the exported level");
    }

    public static void Mirror(KeeperAsset asset)
    {
        var games = new List<double>[2];
        for (int hand = 0; hand < 2; hand++)
        {
            double side = 1 - 2 * hand;
            var keeper = new LiveKeeper(
                new KeeperAsset(bytes, leftHanded: side < 0), Level.Perfect, at: new Vec3(0.5 * side, 0, 0),
                facing: new Vec3(0.1 * side, 0, 1));
            keeper.Order(OrderKind.Go, new Vec3(2 * side, 0, 1));
            KeeperFrame frame = null;
            for (int number = 0; number < 240; number++) frame = keeper.Step(Dt, new Vec3(side * Spot.X, Spot.Y, Spot.Z));
            Require(Math.Abs(frame.Translations[0].X - 2 * side) < 0.3, "He goes where he is sent.");
            keeper.Order(OrderKind.Play);
            games[hand] = Record(keeper, side);
            Require(frame.Held, "He holds it.");
        }
        Require(games[0].SequenceEqual(games[1]), "the mirror");
    }

    public static void Players(KeeperAsset asset)
    {
        Func<bool, bool> saves = hasBall =>
        {
            var keeper = new LiveKeeper(asset, Level.Perfect);
            var players = new List<OtherPlayer> { new OtherPlayer(new Vec3(9, 0, 30)), new OtherPlayer(Spot, hasBall: hasBall) };
            return Enumerable.Range(0, 45).Select(number => number * Dt).Any(t =>
                keeper.Step(Dt, new Vec3(1, 0.11 + 5.9 * t - 4.905 * t * t, 16 - 16 * t), null, players).Activity == ActivityKind.Save);
        };
        Require(saves(false) && !saves(true), "A ball that a player has is no shot.");
    }

    public static void Snapshots(KeeperAsset asset)
    {
        LiveKeeper keeper = new LiveKeeper(asset, seed: 3), other = new LiveKeeper(asset, seed: 4);
        keeper.Step(0.5, Spot);
        byte[] saved = keeper.Snapshot(), again = new byte[LiveKeeper.SnapshotSize];
        Require(keeper.Snapshot(again) == again && again.SequenceEqual(saved), "an array to fill");
        List<double> game = Record(keeper);
        GC.Collect(); // It may move the asset and the states.
        keeper.Restore(saved);
        other.Restore(saved);
        Require(Record(keeper).SequenceEqual(game) && Record(other).SequenceEqual(game), "the replay");
        again[1000] ^= 1;
        foreach (byte[] bad in new[] { again, saved.Take(64).ToArray(), new byte[0] })
            Refuses(Status.BadSnapshot, "no snapshot", () => keeper.Restore(bad));
        Refuses(Status.OtherSnapshot, "another", () => new LiveKeeper(asset, Level.Beginner).Restore(saved));
        Throws<ArgumentException>(() => keeper.Snapshot(new byte[8]), error => error.Message.Contains("not 8"));
    }

    public static void Errors(KeeperAsset asset)
    {
        Refuses(Status.NoAsset, "no keeper.bin", () => new KeeperAsset(new byte[bytes.Length]));
        Refuses(Status.CutAsset, "cut short", () => new KeeperAsset(new byte[0]));
        Refuses(Status.CutAsset, "cut short", () => new KeeperAsset(bytes.Take(bytes.Length / 2).ToArray()));
        bytes[bytes.Length / 2] ^= 1; // `asset` has its own copy.
        Refuses(Status.GarbledAsset, "changed", () => new KeeperAsset(bytes));
        Throws<ArgumentNullException>(() => new KeeperAsset(null), error => error.ParamName == "bytes");
        Refuses(Status.BadSetup, "level", () => new LiveKeeper(asset, level: 7));
        Refuses(Status.BadSetup, "seed", () => new LiveKeeper(asset, seed: -1));
        Refuses(Status.BadSetup, "facing", () => new LiveKeeper(asset, facing: new Vec3(0, 1, 0)));
        Refuses(Status.BadSetup, "goal", () => new LiveKeeper(asset, goal: new GoalSize { Height = -1 }));
        Refuses(Status.BadSetup, "goal", () => new LiveKeeper(asset, goal: new GoalSize { PenaltySpot = double.NaN }));
        var keeper = new LiveKeeper(asset);
        keeper.Step(Dt, Spot);
        byte[] before = keeper.Snapshot();
        Refuses(Status.BadInput, "dt", () => keeper.Step(-1, Spot));
        Refuses(Status.BadInput, "finite", () => keeper.Step(Dt, new Vec3(double.NaN, 0, 0)));
        Refuses(Status.BadInput, "players", () => keeper.Step(Dt, Spot, players: new OtherPlayer[33]));
        Refuses(Status.BadOrder, "point", () => keeper.Order(OrderKind.Dive));
        Refuses(Status.OffThePitch, "off the pitch", () => keeper.Order(OrderKind.Go, new Vec3(0, 0, 500)));
        Refuses(Status.NoSuchOrder, "no such order", () => keeper.Order((OrderKind)99));
        Require(keeper.Snapshot().SequenceEqual(before), "A refusal changes nothing.");
        keeper.Step(Dt, Spot, players: new OtherPlayer[32]);
    }

    public static void NoGarbage(KeeperAsset asset)
    {
        var keeper = new LiveKeeper(asset, Level.Perfect);
        var players = new List<OtherPlayer> { new OtherPlayer(Spot) };
        byte[] saved = keeper.Snapshot();
        Action<KeeperFrame> ignore = frame => { };
        long made = 0;
        for (int round = 0; round < 2; round++) // The first compiles.
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            keeper.Restore(saved);
            keeper.Step(Dt, Spot, null, players);
            keeper.Snapshot(saved);
            Shoot(keeper, ignore);
            made = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Require(made == 0, $"{made} bytes");
        made = GC.GetAllocatedBytesForCurrentThread();
        keeper.Snapshot();
        Require(GC.GetAllocatedBytesForCurrentThread() - made >= LiveKeeper.SnapshotSize, "The counter counts.");
    }
}
