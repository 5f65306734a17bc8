defmodule Platform do
  @moduledoc false
  @compile options
  # The environment, the clock, and processes of our own.

  @shared shared

  @doc "A variable's value. Character lists reach the file system as they came, in any locale."
  @spec variable(String.t()) :: charlist
  def variable(name) do
    given = :persistent_term.get({@shared, :variables}, %{})
    with [] <- :os.getenv(to_charlist(name), []), do: Map.get(given, name, [])
  end

  @doc "A variable's value if it is a whole number."
  @spec number(String.t(), default) :: non_neg_integer | default when default: term
  def number(name, default) do
    digits = variable(name)

    if digits != [] and Enum.all?(digits, &(&1 in ?0..?9)),
      do: List.to_integer(digits),
      else: default
  end

  @doc "The day of a time in microseconds, and its text."
  @spec day(integer) :: {integer, binary}
  def day(time) do
    day = div(time, 86_400_000_000)
    {day, Date.to_iso8601(Date.add(~D[1970-01-01], day))}
  end

  @doc "A time in ISO 8601, given a day that it probably falls on."
  @spec time(integer, {integer, binary}) :: iodata
  def time(time, {day, date}) when div(time, 86_400_000_000) == day do
    seconds = rem(div(time, 1_000_000), 86_400)
    {hour, minute} = {two(div(seconds, 3600)), two(rem(div(seconds, 60), 60))}
    fraction = two(rem(div(time, 10_000), 100)) * 65_536 + two(rem(div(time, 100), 100))
    second = two(rem(seconds, 60))

    [
      date
      | <<?T, hour::16, ?:, minute::16, ?:, second::16, ?., fraction::32, two(rem(time, 100))::16,
          ?Z>>
    ]
  end

  def time(time, _other_day), do: time(time, day(time))

  defp two(number), do: 0x3030 + div(number, 10) * 256 + rem(number, 10)

  @doc "The calling process: `105` for `#PID<0.105.0>`."
  @spec thread() :: charlist
  def thread, do: after_node(:erlang.pid_to_list(self()))

  defp after_node([?. | rest]), do: own_number(rest)
  defp after_node([_ | rest]), do: after_node(rest)
  defp own_number(ending) when ending in [~c".0>", ~c">"], do: []
  defp own_number([?. | rest]), do: [?- | own_number(rest)]
  defp own_number([digit | rest]), do: [digit | own_number(rest)]

  @doc "Runs `work` in the unlinked process `name`, which `loop` starts. A failure gives `nil`."
  @spec ask(atom, (() -> no_return), (() -> answer)) :: answer | nil when answer: term
  def ask(name, loop, work) do
    server = with :undefined <- :erlang.whereis(name), do: start(name, loop)
    tag = :erlang.monitor(:process, server)
    send(server, {self(), tag, work})

    receive do
      {^tag, answer} ->
        :erlang.demonitor(tag, [:flush])
        answer

      {:DOWN, ^tag, _, _, _} ->
        nil
    end
  catch
    _class, _reason -> nil
  end

  @doc "Serves a message of `ask`. A crash would be logged among the program's own output."
  @spec answer(term) :: term
  def answer({caller, tag, work}) when is_pid(caller) and is_function(work, 0) do
    send(caller, {tag, work.()})
  catch
    _class, _reason -> send(caller, {tag, nil})
  end

  def answer(_stray), do: nil

  defp start(name, loop) do
    server = :erlang.spawn_opt(loop, priority: :high)
    # An application that stops kills every process of its group.
    :erlang.group_leader(:erlang.whereis(:init), server)

    try do
      :erlang.register(name, server)
      server
    rescue
      ArgumentError ->
        Process.exit(server, :kill)
        :erlang.whereis(name)
    end
  end

  @doc "Runs `hook` last. One that a hook adds runs after the others, such as ExUnit's."
  @spec at_exit((() -> term)) :: term
  def at_exit(hook) do
    System.at_exit(fn _ -> System.at_exit(fn _ -> hook.() end) end)
  catch
    _class, _reason -> nil
  end
end
