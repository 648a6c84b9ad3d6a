// Percept for Unity and Godot .NET. Copy this file into the project, with libpercept beside it.
// Define PERCEPT_LOCAL to load libpercept-local instead, which can run a world inside the game.
// It mirrors percept/host.h and percept/client.h, which say what each call does. It needs no unsafe
// code, and a steady frame allocates nothing: each name is encoded or decoded only once.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Percept
{
    public enum Status { Ok, Busy, Timeout, Invalid, Disconnected, Denied, NoMemory }
    public enum State { Undetected, Suspected, Detected, Tracked, Lost, Remembered, Expired }
    public enum Threat { None, Low, Medium, High, Critical }
    public enum Awareness { Unaware, Peripheral, Suspicious, Alerted, FullyAware }
    public enum Diagonal { Main, Anti }
    public enum Phase { Active, Inactive, Instant }
    public enum Reason
    {
        None, OutOfRange, OutOfView, Occluded, TooFaint, Removed, Affiliation, Disabled
    }
    /// <summary>Skip any kind that you do not know.</summary>
    public enum EventKind
    {
        Sense = 1, State, Threat, Awareness, Sensor, Refused, Warning, Belief, Reply, MeshReady,
        Relay, Progress, WorldLost, Restored, Clue, Alert, Searched, Revoked = 20
    }

    /// <summary>A failure that trying again cannot mend: Invalid, Denied or NoMemory.</summary>
    public sealed class PerceptException : Exception
    {
        public readonly Status Status;
        internal PerceptException(Status status, string cause) : base(cause) { Status = status; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Vector
    {
        public double X, Y, Z;
        public Vector(double x, double y, double z) { X = x; Y = y; Z = z; }
    }

    // The runtime fills the private fields. C's bool is a byte here, so that no struct is copied.
#pragma warning disable 169, 414, 649

    /// <summary>Its texts and lists can be read until the next Poll or NextEvent.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct HostEvent
    {
        internal UIntPtr size;
        public EventKind Kind;
        public long TimeUs;
        public ulong Observer, Target, Emitter, Id;
        public Phase Phase;
        public Reason Reason;
        public State State;
        public Threat Threat;
        public Awareness Awareness;
        byte seen, isList;
        public double Value;
        public Vector Position, Contact;
        public double LevelDb;
        IntPtr name, text, tags;
        UIntPtr tagCount;
        IntPtr ids;
        UIntPtr idCount;
        IntPtr numbers;
        UIntPtr numberCount;
        IntPtr bytes;
        UIntPtr byteCount;
        /// <summary>For target 0: which of the observer's places, from 1; else 0.</summary>
        public uint Place;

        public bool Seen => seen != 0;
        public bool IsList => isList != 0;
        public string Name => Utf8.Name(name);
        /// <summary>A message allocates; a sensor's category does not.</summary>
        public string Text => Kind == EventKind.Sensor ? Utf8.Name(text) : Utf8.Text(text);
        public int TagCount => (int)tagCount;
        public int IdCount => (int)idCount;
        public int NumberCount => (int)numberCount;
        public int ByteCount => (int)byteCount;

        public string TagAt(int i) => Utf8.Name(Marshal.ReadIntPtr(tags, At(i, TagCount) * IntPtr.Size));
        public ulong IdAt(int i) => (ulong)Marshal.ReadInt64(ids, At(i, IdCount) * 8);
        public double NumberAt(int i) =>
            BitConverter.Int64BitsToDouble(Marshal.ReadInt64(numbers, At(i, NumberCount) * 8));

        /// <summary>Gives how many bytes it copied: ByteCount.</summary>
        public int CopyBytes(byte[] buffer)
        {
            if (ByteCount > 0)
                Marshal.Copy(bytes, buffer, 0, ByteCount);
            return ByteCount;
        }

        static int At(int index, int count)
        {
            if (index < 0 || index >= count)
                throw new ArgumentOutOfRangeException(nameof(index));
            return index;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Summary
    {
        internal UIntPtr size;
        public ulong Observer;
        public long TimeUs;
        public Awareness Awareness;
        public double Detect;
        UIntPtr targetCount;

        public int TargetCount => (int)targetCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct SummaryTarget
    {
        internal UIntPtr size;
        public ulong Target;
        public double Confidence;
        public Vector Position;
        public State State;
        public Threat Threat;
        byte seen;

        public bool Seen => seen != 0;
    }

    [StructLayout(LayoutKind.Sequential)]
    struct Jobs
    {
        public UIntPtr Size;
        public IntPtr Context;
        public UIntPtr Workers;
        public IntPtr Run;
    }

    /// <summary>An engine's own heap, as pointers to native functions.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Allocator
    {
        UIntPtr size;
        public IntPtr Context, Allocate, Release;

        /// <summary>Lends it to the whole process, while no other thread is inside Percept.</summary>
        public void Lend()
        {
            size = (UIntPtr)Marshal.SizeOf(typeof(Allocator));
            if (Native.percept_set_allocator(ref this) != Status.Ok)
                throw new PerceptException(Status.Invalid, "An allocator needs Allocate and Release.");
        }
    }

#pragma warning restore 169, 414, 649

    /// <summary>Calls `job` once for each index below `count`, and returns when all have.</summary>
    public delegate void JobRunner(int count, Action<int> job);

    /// <summary>What a host keeps of a lent job system.</summary>
    sealed class LentJobs
    {
        static readonly Native.RunJobs Entry = Run;
        public static readonly IntPtr EntryAddress = Marshal.GetFunctionPointerForDelegate(Entry);
        readonly JobRunner runner;
        readonly Action<int> call;
        Native.Job job;
        IntPtr jobAddress, argument;

        public LentJobs(JobRunner runner)
        {
            this.runner = runner;
            job = (unused, index) => { };
            call = index => job(argument, (UIntPtr)index);
        }

        [MonoPInvokeCallback(typeof(Native.RunJobs))]
        static void Run(IntPtr context, IntPtr job, IntPtr argument, UIntPtr count)
        {
            var lent = (LentJobs)GCHandle.FromIntPtr(context).Target;
            if (job != lent.jobAddress)
                lent.job = Marshal.GetDelegateForFunctionPointer<Native.Job>(lent.jobAddress = job);
            lent.argument = argument;
            lent.runner((int)count, lent.call);
        }
    }

    // Ahead-of-time compilers look for this attribute by its name.
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type callback) { }
    }

    /// <summary>A verb in the open frame. It can be filled in until the next Submit or Poll.</summary>
    public struct Item
    {
        readonly Host host;
        readonly IntPtr handle;
        readonly long turn;

        internal Item(Host host, IntPtr handle) { this.host = host; this.handle = handle; turn = host.Turn; }

        internal IntPtr Handle
        {
            get
            {
                if (host == null || host.Turn != turn)
                    throw new InvalidOperationException("This item may already have been sent.");
                return handle;
            }
        }

        public Item Set(string name, double value)
        {
            Native.percept_set_number(Handle, Utf8.Name(name), value);
            return this;
        }

        public Item Set(string name, bool value) => Set(name, value ? 1 : 0);

        public Item SetId(string name, ulong value)
        {
            Native.percept_set_id(Handle, Utf8.Name(name), value);
            return this;
        }

        public Item Set(string name, string value)
        {
            byte[] text = name == "secret" ? Utf8.Text(value) : Utf8.Name(value);
            Native.percept_set_text(Handle, Utf8.Name(name), text);
            return this;
        }

        public Item Set(string name, Vector value)
        {
            Native.percept_set_vector(Handle, Utf8.Name(name), value.X, value.Y, value.Z);
            return this;
        }

        public Item Set(string name, double[] values, int count)
        {
            Native.percept_set_numbers(Handle, Utf8.Name(name), values, Native.Count(values, count));
            return this;
        }

        public Item Set(string name, ulong[] values, int count)
        {
            Native.percept_set_ids(Handle, Utf8.Name(name), values, Native.Count(values, count));
            return this;
        }

        public Item Set(string name, Vector[] values, int count)
        {
            UIntPtr size = Native.Count(values, count);
            using (var pinned = new Pinned(values))
                Native.percept_set_vectors(Handle, Utf8.Name(name), pinned.Address, size);
            return this;
        }

        public Item Set(string name, string[] values, int count)
        {
            UIntPtr size = Native.Count(values, count);
            IntPtr[] addresses = host.Addresses(count);
            Pinned[] pins = host.Pins(count);
            try
            {
                for (int i = 0; i < count; i++)
                {
                    pins[i] = new Pinned(Utf8.Name(values[i]));
                    addresses[i] = pins[i].Address;
                }
                Native.percept_set_texts(Handle, Utf8.Name(name), addresses, size);
            }
            finally
            {
                for (int i = 0; i < count; i++)
                    pins[i].Dispose();
            }
            return this;
        }
    }

    /// <summary>The game server's side. One thread at a time may use it; dispose of it.</summary>
    public sealed class Host : IDisposable
    {
        static readonly UIntPtr EventSize = (UIntPtr)Marshal.SizeOf(typeof(HostEvent));
        IntPtr handle = Native.Created(Native.percept_host_create());
        IntPtr[] addresses = new IntPtr[0];
        Pinned[] pins = new Pinned[0];
        GCHandle lentJobs;

        /// <summary>Counts the calls after which an earlier item may have been freed.</summary>
        internal long Turn;

        IntPtr Handle => Native.Live(handle, nameof(Host));
        public string Error => Utf8.Text(Native.percept_host_error(Handle));
        public string ClientAddress => Utf8.Text(Native.percept_host_client_address(Handle));
        public Item Options => new Item(this, Native.percept_host_options(Handle));

        public void Dispose()
        {
            Turn++;
            Native.percept_host_destroy(handle);
            handle = IntPtr.Zero;
            if (lentJobs.IsAllocated)
                lentJobs.Free();
        }

        /// <summary>Before connecting: runs an in-process world's senses on the game's own threads.
        /// `run` must not throw.</summary>
        public void SetJobs(int workers, JobRunner run)
        {
            GCHandle lent = lentJobs.IsAllocated ? lentJobs : lentJobs = GCHandle.Alloc(null);
            var jobs = new Jobs
            {
                Size = (UIntPtr)Marshal.SizeOf(typeof(Jobs)), Context = GCHandle.ToIntPtr(lent),
                Workers = (UIntPtr)Math.Max(workers, 0), Run = run == null ? IntPtr.Zero : LentJobs.EntryAddress
            };
            Checked(Native.percept_host_set_jobs(Handle, ref jobs));
            lent.Target = new LentJobs(run);
        }

        /// <summary>Throws unless it connects.</summary>
        public void Connect(string address, string world, uint timeoutMs = 5000)
        {
            Turn++;
            Status status = Native.percept_host_connect(Handle, Utf8.Text(address), Utf8.Text(world), timeoutMs);
            if (status != Status.Ok)
                throw new PerceptException(status, Error);
        }

        public Item Item(string verb) => new Item(this, Native.percept_host_item(Handle, Utf8.Name(verb)));
        public Item Profile(string name) => new Item(this, Native.percept_host_profile(Handle, Utf8.Name(name)));
        public Item Entity(ulong id) => new Item(this, Native.percept_host_entity(Handle, id));
        public Item Occluder(ulong id) => new Item(this, Native.percept_host_occluder(Handle, id));
        public Item Remove(ulong id) => new Item(this, Native.percept_host_remove(Handle, id));
        public Item Sound(ulong source, double loudnessDb) =>
            new Item(this, Native.percept_host_sound(Handle, source, loudnessDb));
        public Item Damage(ulong victim, ulong source, double amount) =>
            new Item(this, Native.percept_host_damage(Handle, victim, source, amount));
        public Item Query(string verb, ulong request) =>
            new Item(this, Native.percept_host_query(Handle, Utf8.Name(verb), request));

        /// <summary>Moves the first `count` ids. Any of the other arrays may be null.</summary>
        public void Poses(int count, ulong[] ids, Vector[] at, Vector[] facing = null, double[] visibility = null)
        {
            UIntPtr size = Native.Count(ids, count);
            Native.Count((Array)at ?? ids, count);
            Native.Count((Array)facing ?? ids, count);
            Native.Count((Array)visibility ?? ids, count);
            using (Pinned pinnedAt = new Pinned(at), pinnedFacing = new Pinned(facing))
                Native.percept_host_poses(Handle, size, ids, pinnedAt.Address, pinnedFacing.Address, visibility);
        }

        /// <summary>Turns the heads of the first `count` ids. A zero vector means along its facing.</summary>
        public void Looks(int count, ulong[] ids, Vector[] look)
        {
            UIntPtr size = Native.Count(ids, count);
            Native.Count(look, count);
            using (Pinned pinned = new Pinned(look))
                Native.percept_host_looks(Handle, size, ids, pinned.Address);
        }

        public Status Submit(long timeUs)
        {
            Turn++;
            return Checked(Native.percept_host_submit(Handle, timeUs));
        }

        public Status Poll(uint timeoutMs = 0)
        {
            Turn++;
            return Checked(Native.percept_host_poll(Handle, timeoutMs));
        }

        public bool NextEvent(out HostEvent next)
        {
            next = new HostEvent { size = EventSize };
            return Native.percept_host_next_event(Handle, ref next) != 0;
        }

        /// <summary>`indices` has three for each triangle.</summary>
        public Status UploadTriangles(ulong mesh, Vector[] vertices, uint[] indices)
        {
            if (indices.Length % 3 != 0)
                throw new ArgumentException("There must be three for each triangle.", nameof(indices));
            using (var pinned = new Pinned(vertices))
                return Checked(Native.percept_host_upload_triangles(
                    Handle, mesh, pinned.Address, (UIntPtr)vertices.Length, indices, (UIntPtr)(indices.Length / 3)));
        }

        /// <summary>`materials` has one for each triangle: its place in `materialNames`.</summary>
        public Status UploadTriangles(
            ulong mesh, Vector[] vertices, uint[] indices, uint[] materials, string[] materialNames)
        {
            if (indices.Length != 3L * materials.Length)
                throw new ArgumentException("There must be three indices for each material.", nameof(materials));
            int count = materialNames.Length;
            IntPtr[] names = Addresses(count);
            Pinned[] namePins = Pins(count);
            try
            {
                for (int i = 0; i < count; i++)
                {
                    namePins[i] = new Pinned(Utf8.Name(materialNames[i]));
                    names[i] = namePins[i].Address;
                }
                using (var pinned = new Pinned(vertices))
                    return Checked(Native.percept_host_upload_triangles_with_materials(
                        Handle, mesh, pinned.Address, (UIntPtr)vertices.Length, indices, (UIntPtr)materials.Length,
                        materials, names, (UIntPtr)count));
            }
            finally
            {
                for (int i = 0; i < count; i++)
                    namePins[i].Dispose();
            }
        }

        public Status UploadHeightfield(
            ulong mesh, double[] heights, int columns, int rows, double spacing, Diagonal diagonal)
        {
            Native.Count(heights, checked(columns * rows));
            return Checked(Native.percept_host_upload_heightfield_with_diagonal(
                Handle, mesh, heights, Native.Count(heights, columns), Native.Count(heights, rows), spacing, diagonal));
        }

        public Status UploadHeightfield(ulong mesh, double[] heights, int columns, int rows, double spacing)
        {
            Native.Count(heights, checked(columns * rows));
            return Checked(Native.percept_host_upload_heightfield(
                Handle, mesh, heights, Native.Count(heights, columns), Native.Count(heights, rows), spacing));
        }

        public Status UploadLevel(ulong mesh, byte[] cooked) =>
            Checked(Native.percept_host_upload_level(Handle, mesh, cooked, (UIntPtr)cooked.Length));
        public Status LoadLevel(ulong mesh, string name) =>
            Checked(Native.percept_host_load_level(Handle, mesh, Utf8.Name(name)));
        public Status ReleaseMesh(ulong mesh) => Checked(Native.percept_host_release_mesh(Handle, mesh));
        public Status Restore(byte[] checkpoint) =>
            Checked(Native.percept_host_restore(Handle, checkpoint, (UIntPtr)checkpoint.Length));
        public Status Relay(ulong client, byte[] bytes, int count) =>
            Checked(Native.percept_host_relay(Handle, client, bytes, Native.Count(bytes, count)));

        public string Token(Item client)
        {
            IntPtr token = Native.percept_host_token(Handle, client.Handle);
            if (token == IntPtr.Zero)
                throw new PerceptException(Status.Invalid, Error);
            return Utf8.Text(token);
        }

        internal IntPtr[] Addresses(int count) => addresses.Length < count ? addresses = new IntPtr[count] : addresses;
        internal Pinned[] Pins(int count) => pins.Length < count ? pins = new Pinned[count] : pins;

        Status Checked(Status status)
        {
            if (Native.IsFinal(status))
                throw new PerceptException(status, Error);
            return status;
        }
    }

    /// <summary>A player's or spectator's side. One thread at a time may use it; dispose of it.</summary>
    public sealed class Client : IDisposable
    {
        static readonly UIntPtr SummarySize = (UIntPtr)Marshal.SizeOf(typeof(Summary));
        static readonly UIntPtr TargetSize = (UIntPtr)Marshal.SizeOf(typeof(SummaryTarget));
        static readonly Native.Changed Callback = Note;
        readonly Queue<ulong> changes = new Queue<ulong>();
        GCHandle changesHandle;
        IntPtr handle;

        /// <summary>Raised with the observer at the end of Poll or Receive, so it may throw.</summary>
        public event Action<ulong> Changed;

        public Client()
        {
            changesHandle = GCHandle.Alloc(changes);
            handle = Native.Created(Native.percept_client_create(Callback, GCHandle.ToIntPtr(changesHandle)));
        }

        IntPtr Handle => Native.Live(handle, nameof(Client));
        public string Error => Utf8.Text(Native.percept_client_error(Handle));
        public ulong Epoch => Native.percept_client_epoch(Handle);
        public ulong Sequence => Native.percept_client_sequence(Handle);
        /// <summary>What Poll would say. A relayed client is Denied while it is revoked.</summary>
        public Status Status => Native.percept_client_status(Handle);
        /// <summary>The light on the client's entity, 0 to 1; -1 unless the grant has `light`.</summary>
        public double Light => Native.percept_client_light(Handle);

        public void Dispose()
        {
            Native.percept_client_destroy(handle);
            handle = IntPtr.Zero;
            if (changesHandle.IsAllocated)
                changesHandle.Free();
        }

        public Status Connect(string address, string token) =>
            Finish(Native.percept_client_connect(Handle, Utf8.Text(address), Utf8.Text(token)));
        public Status Poll(uint timeoutMs = 0) => Finish(Native.percept_client_poll(Handle, timeoutMs));
        public Status Receive(byte[] bytes, int count) =>
            Finish(Native.percept_client_receive(Handle, bytes, Native.Count(bytes, count)));

        /// <summary>Fills `buffer`, of 1,200 bytes, with what to carry to Host.Relay. Gives how many.</summary>
        public int Outgoing(byte[] buffer)
        {
            UIntPtr size;
            IntPtr bytes = Native.percept_client_outgoing(Handle, out size);
            if (bytes == IntPtr.Zero)
                return 0;
            Marshal.Copy(bytes, buffer, 0, (int)size);
            return (int)size;
        }

        /// <summary>Observer 0 means the fullest.</summary>
        public double Meter(ulong observer, ulong target) => Native.percept_client_meter(Handle, observer, target);
        /// <summary>The meter for drawing. Call it in each frame, with the time on any clock.</summary>
        public double SmoothMeter(ulong observer, ulong target, long nowUs) =>
            Native.percept_client_smooth_meter(Handle, observer, target, nowUs);
        /// <summary>Observer 0 means any.</summary>
        public bool Watched(ulong observer, ulong target) =>
            Native.percept_client_watched(Handle, observer, target) != 0;
        /// <summary>Copies as many as fit, and gives how many exist.</summary>
        public int Observers(ulong[] buffer) =>
            (int)Native.percept_client_observers(Handle, buffer, (UIntPtr)buffer.Length);
        /// <summary>Like Observers, for those whose poses are known.</summary>
        public int Posed(ulong[] buffer) => (int)Native.percept_client_posed(Handle, buffer, (UIntPtr)buffer.Length);

        public bool GetSummary(ulong observer, out Summary summary)
        {
            summary = new Summary { size = SummarySize };
            return Native.percept_client_summary(Handle, observer, ref summary) != 0;
        }

        public bool GetTarget(ulong observer, int index, out SummaryTarget target)
        {
            target = new SummaryTarget { size = TargetSize };
            return index >= 0 && Native.percept_client_target(Handle, observer, (UIntPtr)index, ref target) != 0;
        }

        public Status Spectate(Vector viewpoint, bool poses = false) =>
            Finish(Native.percept_client_spectate(Handle, ref viewpoint, (byte)(poses ? 1 : 0)));

        public bool GetPose(ulong observer, out Vector at, out Vector facing)
        {
            at = facing = new Vector();
            return Native.percept_client_pose(Handle, observer, ref at, ref facing) != 0;
        }

        // An exception must not cross the library's frames, so handlers run after it has returned.
        [MonoPInvokeCallback(typeof(Native.Changed))]
        static void Note(IntPtr context, IntPtr client, ulong observer) =>
            ((Queue<ulong>)GCHandle.FromIntPtr(context).Target).Enqueue(observer);

        Status Finish(Status status)
        {
            PerceptException failure = Native.IsFinal(status) ? new PerceptException(status, Error) : null;
            while (changes.Count > 0)
            {
                ulong observer = changes.Dequeue();
                Changed?.Invoke(observer);
            }
            if (failure != null)
                throw failure;
            return status;
        }
    }

    /// <summary>Holds an array still for a call. Runtimes may otherwise copy an array of structs.</summary>
    struct Pinned : IDisposable
    {
        GCHandle handle;

        public Pinned(Array array)
        {
            handle = array == null ? new GCHandle() : GCHandle.Alloc(array, GCHandleType.Pinned);
        }

        public IntPtr Address => handle.IsAllocated ? handle.AddrOfPinnedObject() : IntPtr.Zero;

        public void Dispose()
        {
            if (handle.IsAllocated)
                handle.Free();
        }
    }

    /// <summary>Names come again and again, so each thread remembers them; texts do not.</summary>
    static class Utf8
    {
        const int NamesMax = 4096;
        [ThreadStatic] static Dictionary<string, byte[]> encoded;
        [ThreadStatic] static Dictionary<int, string> decoded;

        public static byte[] Text(string text)
        {
            if (text == null || text.IndexOf('\0') >= 0)
                throw new ArgumentException("A text cannot be null, or hold a NUL.");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static string Text(IntPtr text)
        {
            if (text == IntPtr.Zero)
                return "";
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0)
                length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static byte[] Name(string name)
        {
            if (encoded == null || encoded.Count > NamesMax)
                encoded = new Dictionary<string, byte[]>();
            byte[] bytes;
            if (!encoded.TryGetValue(name, out bytes))
                encoded[name] = bytes = Text(name);
            return bytes;
        }

        public static string Name(IntPtr name)
        {
            if (name == IntPtr.Zero)
                return "";
            if (decoded == null || decoded.Count > NamesMax)
                decoded = new Dictionary<int, string>();
            int hash = 0;
            for (int i = 0; Marshal.ReadByte(name, i) != 0; i++)
                hash = unchecked(hash * 16777619 + Marshal.ReadByte(name, i));
            string known;
            if (!decoded.TryGetValue(hash, out known) || !Same(Name(known), name))
                decoded[hash] = known = Text(name);
            return known;
        }

        static bool Same(byte[] bytes, IntPtr text)
        {
            for (int i = 0; i < bytes.Length; i++)
                if (Marshal.ReadByte(text, i) != bytes[i])
                    return false;
            return true;
        }
    }

    static class Native
    {
#if PERCEPT_LOCAL
        const string Library = "percept-local";
#else
        const string Library = "percept";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        public static bool IsFinal(Status status) =>
            status != Status.Ok && status != Status.Busy && status != Status.Timeout && status != Status.Disconnected;

        public static IntPtr Created(IntPtr handle)
        {
            if (handle == IntPtr.Zero)
                throw new OutOfMemoryException();
            return handle;
        }

        public static IntPtr Live(IntPtr handle, string owner)
        {
            if (handle == IntPtr.Zero)
                throw new ObjectDisposedException(owner);
            return handle;
        }

        /// <summary>The library trusts a count, so it must not pass the array's end.</summary>
        public static UIntPtr Count(Array array, int count)
        {
            if (count < 0 || count > (array == null ? 0 : array.Length))
                throw new ArgumentOutOfRangeException(nameof(count));
            return (UIntPtr)count;
        }

        [UnmanagedFunctionPointer(C)]
        public delegate void Changed(IntPtr context, IntPtr client, ulong observer);
        [UnmanagedFunctionPointer(C)]
        public delegate void Job(IntPtr argument, UIntPtr index);
        [UnmanagedFunctionPointer(C)]
        public delegate void RunJobs(IntPtr context, IntPtr job, IntPtr argument, UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_set_allocator(ref Allocator allocator);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_set_jobs(IntPtr host, ref Jobs jobs);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_create();
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_host_destroy(IntPtr host);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_error(IntPtr host);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_options(IntPtr host);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_connect(IntPtr host, byte[] address, byte[] world, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_item(IntPtr host, byte[] verb);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_profile(IntPtr host, byte[] name);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_entity(IntPtr host, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_occluder(IntPtr host, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_remove(IntPtr host, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_sound(IntPtr host, ulong source, double loudnessDb);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_damage(IntPtr host, ulong victim, ulong source, double amount);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_host_poses(
            IntPtr host, UIntPtr count, ulong[] ids, IntPtr at, IntPtr facing, double[] visibility);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_host_looks(IntPtr host, UIntPtr count, ulong[] ids, IntPtr look);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_number(IntPtr item, byte[] name, double value);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_id(IntPtr item, byte[] name, ulong value);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_text(IntPtr item, byte[] name, byte[] value);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_vector(IntPtr item, byte[] name, double x, double y, double z);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_numbers(IntPtr item, byte[] name, double[] values, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_ids(IntPtr item, byte[] name, ulong[] values, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_texts(IntPtr item, byte[] name, IntPtr[] values, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_set_vectors(IntPtr item, byte[] name, IntPtr values, UIntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_submit(IntPtr host, long timeUs);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_upload_triangles(
            IntPtr host, ulong mesh, IntPtr vertices, UIntPtr vertexCount, uint[] indices, UIntPtr triangleCount);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_upload_heightfield(
            IntPtr host, ulong mesh, double[] heights, UIntPtr columns, UIntPtr rows, double spacing);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_upload_triangles_with_materials(
            IntPtr host, ulong mesh, IntPtr vertices, UIntPtr vertexCount, uint[] indices, UIntPtr triangleCount,
            uint[] materials, IntPtr[] materialNames, UIntPtr materialCount);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_upload_heightfield_with_diagonal(
            IntPtr host, ulong mesh, double[] heights, UIntPtr columns, UIntPtr rows, double spacing,
            Diagonal diagonal);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_upload_level(IntPtr host, ulong mesh, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_load_level(IntPtr host, ulong mesh, byte[] name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_release_mesh(IntPtr host, ulong mesh);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_query(IntPtr host, byte[] verb, ulong request);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_restore(IntPtr host, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_client_address(IntPtr host);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_host_token(IntPtr host, IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_relay(IntPtr host, ulong client, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_host_poll(IntPtr host, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte percept_host_next_event(IntPtr host, ref HostEvent next);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_client_create(Changed changed, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern void percept_client_destroy(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_client_error(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_client_connect(IntPtr client, byte[] address, byte[] token);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_client_poll(IntPtr client, uint timeoutMs);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_client_receive(IntPtr client, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr percept_client_outgoing(IntPtr client, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern double percept_client_meter(IntPtr client, ulong observer, ulong target);
        [DllImport(Library, CallingConvention = C)]
        public static extern double percept_client_smooth_meter(IntPtr client, ulong observer, ulong target, long nowUs);
        [DllImport(Library, CallingConvention = C)]
        public static extern double percept_client_light(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_client_status(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte percept_client_watched(IntPtr client, ulong observer, ulong target);
        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr percept_client_observers(IntPtr client, [Out] ulong[] observers, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte percept_client_summary(IntPtr client, ulong observer, ref Summary summary);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte percept_client_target(
            IntPtr client, ulong observer, UIntPtr index, ref SummaryTarget target);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong percept_client_epoch(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong percept_client_sequence(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status percept_client_spectate(IntPtr client, ref Vector viewpoint, byte poses);
        [DllImport(Library, CallingConvention = C)]
        public static extern UIntPtr percept_client_posed(IntPtr client, [Out] ulong[] observers, UIntPtr capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte percept_client_pose(IntPtr client, ulong observer, ref Vector at, ref Vector facing);
    }
}
