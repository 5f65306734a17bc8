/// <summary>
/// The trace, through the system's own calls: FileMode.Append writes at a position that it keeps
/// itself, so two processes would overwrite each other.
/// </summary>
internal static class Sink
{
    const int IsStopped = 0, BytesUnchecked = 1;
    static readonly bool OnWindows = RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

    internal static bool Stopped { get { return Process.SinkState[IsStopped] != 0; } }

    // A class of its own, so that the file is opened at the first record.
    static class Opened
    {
        internal static readonly IntPtr Handle;
        static Opened() { Handle = Open(); }
    }

    internal static bool Write(IntPtr bytes, int length, bool evenIfStopped)
    {
        IntPtr handle = Opened.Handle;
        if (Stopped && !evenIfStopped) return false;
        Append(handle, bytes, length);
        if (Interlocked.Add(ref Process.SinkState[BytesUnchecked], length) < SIZE_CHECK_BYTES) return true;
        Process.SinkState[BytesUnchecked] = 0;
        CheckSize(handle);
        return true;
    }

    static IntPtr Open()
    {
        IntPtr handle = (IntPtr)(-1);
        try
        {
            byte[] path = (OnWindows ? Encoding.Unicode : Encoding.UTF8).GetBytes(Process.TracePath + "\0");
            Pinned(path, name => handle = OpenToAppend(name));
        }
        catch (Exception) { }
        if (handle == (IntPtr)(-1)) Process.SinkState[IsStopped] = 1;
        else CheckSize(handle);
        return handle;
    }

    static IntPtr OpenToAppend(IntPtr path)
    {
        // FILE_APPEND_DATA, shared in every way, OPEN_ALWAYS.
        if (OnWindows) return CreateFileW(path, 4, 7, IntPtr.Zero, 4, 0x80, IntPtr.Zero);
        // O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, and mode 0666.
        if (RuntimeInformation.IsOSPlatform(OSPlatform.Linux)) return (IntPtr)open(path, 0x80c41, 0x1b6);
        // Elsewhere those flags differ, and .NET cannot pass the variadic mode.
        IntPtr stream = IntPtr.Zero;
        Pinned(Encoding.ASCII.GetBytes("ae\0"), mode => stream = fopen(path, mode));
        return (IntPtr)(stream == IntPtr.Zero ? -1 : fileno(stream));
    }

    static void Append(IntPtr handle, IntPtr bytes, int length)
    {
        // Windows puts the count of bytes written in the spare room after them.
        if (OnWindows) WriteFile(handle, bytes, length, bytes + length, IntPtr.Zero);
        else write((int)handle, bytes, (IntPtr)length);
    }

    static void CheckSize(IntPtr handle)
    {
        if (Process.MaxBytes == 0 || Stopped) return;
        try
        {
            long size = OnWindows ? new FileInfo(Process.TracePath).Length : (long)lseek((int)handle, IntPtr.Zero, 2);
            if (size < Process.MaxBytes || Interlocked.Exchange(ref Process.SinkState[IsStopped], 1) != 0) return;
            string line = "{\"p\":\"limit\",\"pr\":\"" + Process.Tag + "\",\"bytes\":" + Process.MaxBytes + "}\n";
            Pinned(Encoding.ASCII.GetBytes(line + "room"), bytes => Append(handle, bytes, line.Length));
        }
        catch (Exception) { }
    }

    static void Pinned(byte[] bytes, Action<IntPtr> use)
    {
        GCHandle pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
        try { use(pin.AddrOfPinnedObject()); }
        finally { pin.Free(); }
    }

    // Numbers only: the assembly may have turned marshalling off.
    [DllImport("libc")] static extern int open(IntPtr path, int flags, int mode);
    [DllImport("libc")] static extern IntPtr fopen(IntPtr path, IntPtr mode);
    [DllImport("libc")] static extern int fileno(IntPtr stream);
    [DllImport("libc")] static extern IntPtr write(int file, IntPtr bytes, IntPtr length);
    [DllImport("libc")] static extern IntPtr lseek(int file, IntPtr offset, int whence);
    [DllImport("kernel32")] static extern IntPtr CreateFileW(IntPtr path, int access, int share, IntPtr security, int creation, int flags, IntPtr template);
    [DllImport("kernel32")] static extern int WriteFile(IntPtr file, IntPtr bytes, int length, IntPtr written, IntPtr overlapped);
}
