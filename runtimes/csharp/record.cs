/// <summary>A thread's buffer for the line that it is writing.</summary>
internal sealed partial class Record
{
    // Leaves room for what follows the values.
    const int Room = RECORD_BYTES - 96;

    [ThreadStatic] static Record ofThread;
    /// <summary>
    /// Set while a line is put together. Wrapped code can run even then, to give an exception's
    /// message or to hear that an assembly was loaded, and is not recorded.
    /// </summary>
    [ThreadStatic] internal static bool Busy;

    // Not static: a debug build checks for a class's initializer at every use of its statics.
    readonly byte[] beforeParent = Utf8("\",\"pa\":\"" + Process.Tag + "-");
    readonly byte[] beforeId = Utf8("Z\",\"id\":\"" + Process.Tag + "-");
    readonly byte[] outcomeStart = Utf8("{\"p\":\"out\",\"id\":\"" + Process.Tag + "-");
    readonly byte[] entryEnd = Utf8("\",\"k\":\"\""), underSecond = Utf8("\",\"d\":0");
    readonly byte[] lengthsStart = Utf8(",\"al\":[");

    readonly byte[] line = new byte[RECORD_BYTES];
    readonly Text text = new Text();
    readonly IntPtr address;
    GCHandle pin;
    byte[] upToSecond, onThread;
    long second;
    /// <summary>The length of each argument, in characters.</summary>
    int[] lengths = new int[8];
    int length, room, lastThread, arguments, characters;

    Record()
    {
        pin = GCHandle.Alloc(line, GCHandleType.Pinned);
        address = pin.AddrOfPinnedObject();
    }

    ~Record() { pin.Free(); }

    internal static Record OfThread { get { return ofThread ?? (ofThread = new Record()); } }

    /// <summary>The line was cut for want of room, and takes no more values.</summary>
    internal bool Full;

    internal void BeginEntry(long ticks, long number, long parent, int thread, Function function, int count)
    {
        if (ticks / TimeSpan.TicksPerSecond != second)
        {
            second = ticks / TimeSpan.TicksPerSecond;
            upToSecond = Utf8("{\"p\":\"in\",\"t\":\"" + new DateTime(ticks).ToString("s", CultureInfo.InvariantCulture));
        }
        if (thread != lastThread) onThread = Utf8("\",\"th\":\"" + Process.Id + "." + (lastThread = thread));
        Begin().Bytes(upToSecond).Fraction(ticks % TimeSpan.TicksPerSecond / 10, 1000000).Bytes(beforeId).Number(number);
        if (parent != 0) Bytes(beforeParent).Number(parent);
        Bytes(onThread).Bytes(function.UpToArguments);
        if (lengths.Length < count) lengths = new int[count];
        room -= Math.Min(5 * count, Room / 2);
        arguments = 0;
    }

    internal void Argument(int index, object value)
    {
        if (index > 0)
        {
            line[length++] = (byte)',';
            line[length++] = (byte)' ';
        }
        Value(value);
        lengths[arguments++] = characters;
    }

    internal void EndArguments(bool late)
    {
        Bytes(entryEnd);
        if (arguments > 1 && arguments <= Room / 10)
        {
            Bytes(lengthsStart);
            for (int at = 0; at < arguments; at++)
            {
                if (lengths[at] < 10) line[length++] = (byte)('0' + lengths[at]);
                else Number(lengths[at]);
                line[length++] = (byte)',';
            }
            line[length - 1] = (byte)']';
        }
        if (late) Ascii(",\"late\":true");
        room = Room;
    }

    /// <summary>Closes the record and writes it. False if recording has stopped.</summary>
    internal bool End(bool evenIfStopped)
    {
        line[length++] = (byte)'}';
        line[length++] = (byte)'\n';
        return Sink.Write(address, length, evenIfStopped);
    }

    internal void Returned(long number, Function function, object result, long nanoseconds)
    {
        Begin().Bytes(outcomeStart).Number(number).Bytes(function.UpToResult);
        if (!function.Minimal) Value(result);
        Duration(nanoseconds);
    }

    internal void Raised(long number, Function function, Exception thrown, long nanoseconds)
    {
        string said = Shape.NameOf(thrown.GetType());
        if (!function.Minimal) said += ": " + MessageOf(thrown);
        Begin().Bytes(outcomeStart).Number(number).Bytes(function.Name).Ascii("x\":\"").Json(said, Process.ValueLimit);
        Duration(nanoseconds);
    }

    /// <summary>A steady text is the same for the same value, so it can be compared.</summary>
    internal string Show(object value, bool steady = true)
    {
        bool wasBusy = Busy;
        Busy = true;
        text.Show(value, steady);
        Busy = wasBusy;
        return new string(text.Units, 0, text.Length);
    }

    internal static string MessageOf(Exception thrown)
    {
        try { return thrown.Message; }
        catch (Exception) { return Marker.NotCaptured.Words; }
    }

    void Duration(long nanoseconds)
    {
        if (nanoseconds < 1000000000) Bytes(underSecond);
        else Ascii("\",\"d\":").Number(nanoseconds / 1000000000);
        Fraction(nanoseconds % 1000000000, 1000000000);
    }

    void Value(object value)
    {
        int start = length;
        if (value is int whole && whole >= 0 && length < room - 10) characters = Number(whole).length - start;
        else
        {
            text.Show(value, false);
            characters = text.Length;
            if (text.Unusual || text.Length > text.Most || length + 2 * text.Length >= room) Json(text.Units, text.Length, text.Most);
            else Simple();
        }
    }

    // Copies a value that is all printable ASCII, with nothing to escape but its strings' quotes.
    void Simple()
    {
        int count = text.Length, quotes = text.QuoteCount;
        Encoding.ASCII.GetBytes(text.Units, 0, count, line, length);
        for (int left = quotes, end = count; left > 0; left--)
        {
            int at = text.Quotes[left - 1];
            Buffer.BlockCopy(line, length + at, line, length + at + left, end - at);
            line[length + at + left - 1] = (byte)'\\';
            end = at;
        }
        length += count + quotes;
    }

    static byte[] Utf8(string words) { return Encoding.UTF8.GetBytes(words); }

    Record Begin()
    {
        length = 0;
        room = Room;
        Full = false;
        return this;
    }

    internal Record Begin(string ascii) { return Begin().Ascii(ascii); }

    internal byte[] ToArray()
    {
        var bytes = new byte[length];
        Buffer.BlockCopy(line, 0, bytes, 0, length);
        return bytes;
    }

    internal Record Bytes(byte[] bytes)
    {
        Buffer.BlockCopy(bytes, 0, line, length, bytes.Length);
        length += bytes.Length;
        return this;
    }

    internal Record Ascii(string ascii)
    {
        length += Encoding.ASCII.GetBytes(ascii, 0, ascii.Length, line, length);
        return this;
    }

    internal Record Number(long number)
    {
#if NETCOREAPP2_1_OR_GREATER
        System.Buffers.Text.Utf8Formatter.TryFormat(number, new Span<byte>(line, length, 20), out int written);
        length += written;
        return this;
#else
        return Ascii(number.ToString(CultureInfo.InvariantCulture));
#endif
    }

    // Adding `whole`, a power of ten, keeps the leading zeros, and its 1 gives way to the point.
    Record Fraction(long parts, long whole)
    {
        int point = length;
        Number(whole + parts);
        line[point] = (byte)'.';
        return this;
    }

    internal Record Json(string words, int most)
    {
        char[] units = words.ToCharArray(0, Math.Min(words.Length, 2 * most + 2));
        return Json(units, units.Length, most);
    }

    // The inside of a JSON string, cut at `most` characters or where the line has no more room.
    Record Json(char[] units, int count, int most)
    {
        byte[] bytes = line;
        int end = length, allowed = most;
        for (int at = 0; at < count; at++)
        {
            int plain = Math.Min(Text.PlainRun(units, at, count), Math.Min(most - 1, room - end));
            if (plain > 0)
            {
                end += Encoding.ASCII.GetBytes(units, at, plain, bytes, end);
                most -= plain;
                if ((at += plain) == count) break;
            }
            char unit = units[at];
            bool pair = unit >= 0xd800 && at + 1 < count && char.IsSurrogatePair(unit, units[at + 1]);
            if ((--most == 0 && at + (pair ? 2 : 1) < count) || end >= room)
            {
                Full = end >= room;
                end += Encoding.UTF8.GetBytes(CUT_MARKER, 0, 1, bytes, end);
                break;
            }
            if (unit == '"' || unit == '\\') bytes[end++] = (byte)'\\';
            if (unit >= ' ' && unit < 0x7f) bytes[end++] = (byte)unit;
            else if (unit < 0xa0 || unit == 0x2028 || unit == 0x2029)
            {
                end += Encoding.UTF8.GetBytes("\\u" + ((int)unit).ToString("x4"), 0, 6, bytes, end);
            }
            else end += Encoding.UTF8.GetBytes(units, pair ? at++ : at, pair ? 2 : 1, bytes, end);
        }
        length = end;
        characters = allowed - most;
        return this;
    }
}
