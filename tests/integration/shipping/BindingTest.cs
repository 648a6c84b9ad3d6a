// Usage: BindingTest layout, BindingTest CASE ADDRESS, or BindingTest from_memory FOLDER CASE ADDRESS
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Percept;

static class BindingTest
{
    const ulong Guard = 1, Thief = ulong.MaxValue - 1, Wall = 3, Player = 7;
    const uint PatienceMs = 60000;
    static readonly ulong[] Ids = { Guard, Thief };
    static readonly Vector[] At = { new Vector(0, 0, 0), new Vector(3, 0, 0) };
    static readonly string[] Tags = { "step", "pas feutré" };
    static readonly ulong[] Observers = new ulong[4];
    static readonly byte[] Packet = new byte[1200];
    static readonly Host host = new Host();
    static readonly Client client = new Client();
    static long timeUs;
    static int changes, jobsRun;

    static void Expect(bool holds, string what)
    {
        if (!holds)
            throw new Exception("Expected " + what);
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T thrown) { return thrown; }
        throw new Exception("Expected " + typeof(T).Name);
    }

    static string Snake(string name) => Regex.Replace(name, "(?<=.)([A-Z])", "_$1").ToLowerInvariant();

    // Prints C assertions that hold if the binding's structs and enums match the headers'.
    static void Layout()
    {
        var structs = new Dictionary<Type, string> {
            { typeof(HostEvent), "percept_event" }, { typeof(Summary), "percept_summary" },
            { typeof(SummaryTarget), "percept_target" }, { typeof(Jobs), "percept_jobs" },
            { typeof(Allocator), "percept_allocator" } };
        foreach (var pair in structs)
        {
            Console.WriteLine($"SAME(sizeof({pair.Value}), {Marshal.SizeOf(pair.Key)});");
            foreach (var field in pair.Key.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            {
                Type type = field.FieldType.IsEnum ? Enum.GetUnderlyingType(field.FieldType) : field.FieldType;
                Console.WriteLine($"SAME(offsetof({pair.Value}, {Snake(field.Name)}), {Marshal.OffsetOf(pair.Key, field.Name)});");
                Console.WriteLine($"SAME(sizeof((({pair.Value} *)0)->{Snake(field.Name)}), {Marshal.SizeOf(type)});");
            }
        }
        foreach (Type type in typeof(Host).Assembly.GetTypes())
        {
            if (!type.IsEnum)
                continue;
            string prefix = type == typeof(Status) ? "" : type == typeof(EventKind) ? "Event" : type.Name;
            foreach (object value in Enum.GetValues(type))
                Console.WriteLine($"SAME({Snake("Percept" + prefix + value).ToUpperInvariant()}, {(int)value});");
        }
    }

    static void SetUp(bool relay)
    {
        host.Profile("guard").Set("replication.enabled", true).Set("replication.interval_s", 0.05);
        host.Entity(Guard).Set("profile", "guard").Set("team", 1);
        host.Entity(Thief).Set("team", 2).Set("at", At[1]);
        Item grant = host.Item("client").SetId("id", Player).SetId("entity", Thief).Set("relay", relay);
        if (!relay)
            client.Connect(host.ClientAddress, host.Token(grant));
    }

    static void Step()
    {
        Expect(host.Submit(timeUs += 33333) == Status.Ok, "a frame to be sent");
        Expect(host.Poll(PatienceMs) == Status.Ok, "its results");
    }

    static HostEvent Find(EventKind kind)
    {
        HostEvent next;
        while (host.NextEvent(out next))
            if (next.Kind == kind)
                return next;
        throw new Exception("Expected an event of the kind " + kind);
    }

    // Everything that a game does in a frame. Gives how many of the thief's steps were heard.
    static int Frame(bool relay)
    {
        At[1].Z = timeUs / 33333 % 40 * 0.05;
        host.Poses(2, Ids, At);
        host.Sound(Thief, 60).Set("tags", Tags, Tags.Length);
        Step();
        int heard = 0;
        HostEvent next;
        while (host.NextEvent(out next))
        {
            Expect(next.Kind != EventKind.Refused, "nothing to be refused");
            if (next.Kind == EventKind.Sense && next.Name == "hearing" && next.Target == Thief &&
                next.TagCount == 2 && next.TagAt(1) == Tags[1])
                heard++;
            if (next.Kind == EventKind.Relay)
                client.Receive(Packet, next.CopyBytes(Packet));
        }
        if (!relay)
            client.Poll(1);
        for (int size; relay && (size = client.Outgoing(Packet)) > 0;)
            host.Relay(Player, Packet, size);
        return heard;
    }

    // Plays on, and reads the replica as a game would. Gives the bytes allocated.
    static long Steady(bool relay)
    {
        Summary summary;
        SummaryTarget target;
        changes = 0;
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 100 || changes < 5; frame++)
        {
            Expect(Frame(relay) == 1 && frame < 30000, "the step to be heard, and summaries to come");
            Expect(client.Observers(Observers) == 1 && Observers[0] == Guard, "one observer");
            Expect(client.GetSummary(Guard, out summary) && summary.TargetCount == 1, "one target");
            Expect(client.GetTarget(Guard, 0, out target) && target.Target == Thief && target.Seen &&
                   Math.Abs(target.Position.X - 3) < 0.05 && client.Watched(0, Thief), "the thief in sight");
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static void Match(bool relay)
    {
        client.Changed += observer => changes += observer == Guard ? 1 : 0;
        SetUp(relay);
        for (int frame = 0; frame < 60 || client.Meter(0, Thief) < 1; frame++)
            Expect(Frame(relay) == 1 && frame < 30000, "the step to be heard, and the meter to fill");
        Expect(client.Status == Status.Ok && client.Light == -1, "a client with no light gem");
        Expect(client.SmoothMeter(0, Thief, 0) == 0 && client.SmoothMeter(0, Thief, 500000) == 1, "a meter that glides");

        Steady(relay); // the runtime allocates while it compiles each method
        long allocated = Steady(relay);
        Expect(allocated == 0, "no allocation, not " + allocated + " bytes");

        allocated = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new object());
        Expect(GC.GetAllocatedBytesForCurrentThread() > allocated, "the counter to see one object");
    }

    static void Geometry()
    {
        SetUp(true);
        Vector[] corners = { new Vector(2, -9, -9), new Vector(2, -9, 9), new Vector(2, 9, 0) };
        host.UploadTriangles(Wall, corners, new uint[] { 0, 1, 2 });
        host.Occluder(Wall).SetId("mesh.id", Wall).Set("name", "Tür");
        host.Query("lines_of_sight", 41).Set("from", new[] { At[0], At[0] }, 2)
            .Set("to", new[] { new Vector(1, 0, 0), At[1] }, 2);
        host.Query("explain", 42).SetId("observer", Guard).SetId("target", Thief);
        host.Query("checkpoint", 43);
        Step();
        HostEvent reply = Find(EventKind.Reply);
        Expect(reply.Id == 41 && reply.NumberAt(0) == 1 && reply.NumberAt(1) == 0, "one line of two to pass");
        Throws<ArgumentOutOfRangeException>(() => reply.NumberAt(2));
        Expect(Find(EventKind.Reply).Text.Contains("Tür"), "the blocker's name");
        reply = Find(EventKind.Reply);
        var checkpoint = new byte[reply.ByteCount];
        reply.CopyBytes(checkpoint);
        host.Restore(checkpoint);
        host.Poll(PatienceMs);
        Expect(Find(EventKind.Restored).TimeUs == timeUs, "the checkpoint's time");
    }

    static void Crowd()
    {
        SetUp(true);
        host.Profile("guard").Set("sight.interval_s", 0);
        for (ulong id = 100; id < 300; id++)
            host.Entity(id).Set("profile", "guard").Set("team", 1).Set("at", new Vector(-1, 0, 0));
        Step();
        int seen = 0;
        HostEvent next;
        while (host.NextEvent(out next))
            seen += next.Kind == EventKind.Sense && next.Name == "sight" && next.Target == Thief ? 1 : 0;
        Expect(seen == 201 && jobsRun >= 2, "the lent jobs to run every guard's sight");
    }

    static void Misuse()
    {
        Item stale = host.Entity(Guard).Set("nonsense", 1);
        Step();
        HostEvent kept = Find(EventKind.Refused), next;
        while (host.NextEvent(out next))
            continue;
        Expect(kept.Text.Contains("nonsense"), "the field's name");
        host.Poll();
        Throws<InvalidOperationException>(() => GC.KeepAlive(kept.Text));
        Expect(kept.Kind == EventKind.Refused, "a kept event's own values to last");
        host.Query("checkpoint", 1);
        host.Poll(PatienceMs);
        kept = Find(EventKind.Reply);
        Throws<InvalidOperationException>(() => stale.Set("team", 1));
        Throws<ArgumentOutOfRangeException>(() => host.Poses(2, Ids, new Vector[1]));
        Throws<ArgumentException>(() => host.Entity(Guard).Set("name", "cut\0short"));
        Expect(Throws<PerceptException>(() => client.Connect(host.ClientAddress, "no token")).Status == Status.Invalid,
               "a bad token to be invalid");
        host.Dispose();
        Throws<InvalidOperationException>(() => kept.CopyBytes(new byte[kept.ByteCount]));
        Throws<ObjectDisposedException>(() => host.Poll());
    }

    static void ConnectWithoutWaiting(string address)
    {
        using (var other = new Host())
        {
            Throws<PerceptException>(() => other.Connect("nowhere at all", "other", 0));
            Status status = other.Connect(address, "other", 0);
            Expect(status == Status.Ok || status == Status.Disconnected, "it to be under way");
            Expect(other.Poll(PatienceMs) == Status.Ok, "a poll to finish connecting");
        }
    }

    public static void Run(string[] words)
    {
        if (words[0] == "layout")
        {
            Layout();
            return;
        }
        host.SetJobs(2, (count, job) =>
        {
            jobsRun += count;
            System.Threading.Tasks.Parallel.For(0, count, job);
        });
        host.Connect(words[1], "csharp", PatienceMs);
        new Dictionary<string, Action> {
            { "enet", () => Match(false) }, { "relay", () => Match(true) },
            { "geometry", Geometry }, { "jobs", Crowd }, { "misuse", Misuse },
            { "no_wait", () => ConnectWithoutWaiting(words[1]) } }[words[0]]();
        client.Dispose();
        host.Dispose();
        Console.WriteLine("passed");
    }
}

// Apart from BindingTest, whose fields load the library.
static class Program
{
    static void Main(string[] words)
    {
#if NETCOREAPP3_0_OR_GREATER
        // As Godot does: the assembly has no location, and only the base directory says where it was.
        if (words[0] == "from_memory")
        {
            var context = new System.Runtime.Loader.AssemblyLoadContext("game", isCollectible: true);
            Assembly game = context.LoadFromStream(System.IO.File.OpenRead(typeof(Program).Assembly.Location));
            AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", words[1]);
            game.GetType("BindingTest")!.GetMethod("Run")!.Invoke(null, new object[] { new[] { words[2], words[3] } });
            return;
        }
#endif
        BindingTest.Run(words);
    }
}
