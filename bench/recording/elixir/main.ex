# Arguments: MODE COUNT. Prints the nanoseconds that one iteration takes.
defmodule Order do
  defstruct id: 7, customer: "Ada Lovelace", total: 19.5, paid: false
end

defmodule Main do
  @note "leave the parcel with the next-door shop"
  @entry ~s({"p":"in","t":"2026-12-25T08:30:14.227104Z","id":"k3j9x2ab01-70000","th":"4211.95",) <>
           ~s("fn":"Main.add/2","f":"1x9k2m4q","a":"70000, 1","k":""}\n)
  @completion ~s({"p":"out","id":"k3j9x2ab01-70000","fn":"Main.add/2","r":"70001","d":0.000002}\n)

  @spec add(integer, integer) :: integer
  def add(a, b), do: a + b

  @spec price(%Order{}, String.t(), [integer]) :: %Order{}
  def price(%Order{} = order, note, items),
    do: %{order | total: order.total + Enum.sum(items) + byte_size(note)}

  @spec main() :: :ok
  def main do
    [mode, count] = System.argv()
    count = String.to_integer(count)
    step = step(mode)
    repeat(step, min(count, 1000))
    started = System.monotonic_time(:nanosecond)
    repeat(step, count)
    IO.puts(Float.round((System.monotonic_time(:nanosecond) - started) / count, 1))
  end

  defp repeat(_step, 0), do: :ok

  defp repeat(step, left) do
    step.(left)
    repeat(step, left - 1)
  end

  defp step("add"), do: &add(&1, 1)
  defp step("values"), do: &price(%Order{id: &1}, @note, [3, 14, 15, 92, 65])

  defp step("floor") do
    file = open()

    fn _ ->
      :ok = :file.write(file, @entry)
      :ok = :file.write(file, @completion)
    end
  end

  defp step("reopen") do
    fn n ->
      time = DateTime.to_iso8601(DateTime.utc_now())
      call = ~s("id":"k3j9x2ab01-#{n}","fn":"Main.add/2")
      append(~s({"p":"in","t":"#{time}",#{call},"th":"4211.95","a":"#{n}, 1","k":""}\n))
      append(~s({"p":"out",#{call},"r":"#{n + 1}","d":0.000002}\n))
    end
  end

  defp append(record) do
    file = open()
    :ok = :file.write(file, record)
    :ok = :file.close(file)
  end

  defp open do
    {:ok, file} = :file.open(System.fetch_env!("OUROBOROS_DEBUG_INFO"), [:append, :raw, :binary])
    file
  end
end
