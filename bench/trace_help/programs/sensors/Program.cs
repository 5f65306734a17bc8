using System;

/// <summary>Turns raw thermometer readings into alarms.</summary>
static class Sensors
{
    static int Decode(string frame)
    {
        int raw = int.Parse(frame.Substring(2));
        if (raw % 6 == 0) throw new FormatException($"bad checksum from probe {frame[0]}");
        return raw;
    }

    static int ToCelsius(int fahrenheit) => (fahrenheit - 32) * 5 / 9;

    static int FromKelvin(int kelvin) => kelvin - 273;

    static int Read(string frame) => frame[0] switch
    {
        'F' => ToCelsius(Decode(frame)),
        'K' => FromKelvin(Decode(frame)),
        _ => Decode(frame),
    };

    static int Smooth(int before, int now) => (before * 3 + now) / 4;

    static string Level(int celsius) => celsius > 60 ? "hot" : celsius < 25 ? "cold" : "fine";

    static int Alarm(int celsius) => celsius / 20;

    static int Recalibrate(int drift) => -drift;

    static void Main(string[] args)
    {
        int state = 41, mean = 50, alarms = 0;
        for (int step = int.Parse(args[0]); step > 0; step--)
        {
            state = state * 75 % 65537;
            try { mean = Smooth(mean, Read($"{"CFC"[step % 3]}:{state % 120}")); }
            catch (FormatException) { continue; }
            if (mean > 500) mean += Recalibrate(mean);
            if (Level(mean) == "hot") alarms += Alarm(mean);
        }
        Console.WriteLine($"alarms {alarms}");
    }
}
