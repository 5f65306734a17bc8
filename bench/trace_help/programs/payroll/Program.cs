using System;

/// <summary>Works out weekly wages.</summary>
static class Payroll
{
    static int Rate(string grade) => grade switch
    {
        "junior" => 14,
        "senior" => 23,
        "lead" => 31,
        _ => throw new ArgumentException($"no rate for {grade}"),
    };

    static int Overtime(int hours, int rate) => (hours - 40) * rate * 3 / 2;

    static int Gross(string grade, int hours)
    {
        int rate = Rate(grade);
        return Math.Min(hours, 40) * rate + (hours > 40 ? Overtime(hours, rate) : 0);
    }

    static int Tax(int gross) => gross < 400 ? 0 : (gross - 400) / 5;

    static int Surtax(int gross) => gross / 50;

    static int Severance(int years) => years * 900;

    static int Net(string grade, int hours)
    {
        int gross = Gross(grade, hours);
        return gross - Tax(gross) - (gross > 5000 ? Surtax(gross) : 0);
    }

    static void Main(string[] args)
    {
        string[] grades = { "junior", "senior", "junior", "lead", "intern" };
        int state = 17, paid = 0;
        for (int step = int.Parse(args[0]); step > 0; step--)
        {
            state = state * 75 % 65537;
            try { paid += Net(grades[state % 5], state % 36 + 20); }
            catch (ArgumentException) { if (args.Length > 1) paid += Severance(1); }
        }
        Console.WriteLine($"paid {paid}");
    }
}
