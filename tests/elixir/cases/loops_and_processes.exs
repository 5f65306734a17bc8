# Guards what the virtual machine can see: tail calls of every kind keep memory flat, processes
# share one descriptor, links and exit reasons are untouched, and stack traces keep their names.
defmodule Loops do
  def even?(0), do: small?()
  def even?(n), do: apply(__MODULE__, :odd?, [n - 1])
  def odd?(n), do: with(true <- n > 0, do: (&even?/1).(n - 1))
  def spin(0), do: small?()
  def spin(n), do: (fn -> spin(n - 1) end).()

  def serve(_state) do
    receive do
      {:put, n} -> serve(Enum.to_list(1..n))
      {:stop, caller} -> send(caller, {:small, small?()})
    end
  end

  def small? do
    :erlang.garbage_collect()
    [stack_size: stack, memory: bytes] = Process.info(self(), [:stack_size, :memory])
    stack < 500 and bytes < 200_000
  end

  def sleep(caller), do: :erlang.hibernate(__MODULE__, :wake, [caller])
  def wake(caller), do: send(caller, :awake)

  def sink(0), do: raise("sunk")
  def sink(n), do: sink(n - 1)
  def dive(n), do: [sink(n)]

  def brief(n), do: n
  def leave(reason), do: exit(reason)
end

IO.inspect({Loops.even?(3000), Loops.spin(300)})
me = self()
server = spawn_link(fn -> Loops.serve([]) end)
for _ <- 1..500, do: send(server, {:put, 2000})
send(server, {:stop, me})
receive do: ({:small, _} = answer -> IO.inspect(answer))

send(spawn(fn -> Loops.sleep(me) end), :up)
receive do: (:awake -> IO.puts("awake"))

try do
  Loops.dive(150)
rescue
  _ -> IO.inspect(for {Loops, name, arity, place} <- __STACKTRACE__, do: {name, arity, place[:line]})
end

descriptors = fn -> length(File.ls!("/dev/fd")) end
before = descriptors.()
idle = for n <- 1..1200, do: spawn(fn -> send(me, Loops.brief(n)) && Process.sleep(:infinity) end)
for _ <- idle, do: receive(do: (n when is_integer(n) -> n))
IO.inspect(descriptors.() - before < 5)
IO.inspect(Process.info(hd(idle), [:links, :monitors, :dictionary, :messages, :trap_exit]))

Process.flag(:trap_exit, true)
child = spawn_link(fn -> Loops.leave({:because, 88}) end)
receive do: ({:EXIT, ^child, reason} -> IO.inspect(reason))
# expect {"fn": "even?", "count": 1501}
# expect {"fn": "even?", "args": "3000", "result": "true", "parent": "", "count": 1}
# expect {"fn": "odd?", "result": "true", "count": 50}
# expect {"fn": "odd?", "result": "<tail call>", "count": 1450}
# expect {"fn": "serve", "in_flight": true, "count": 0}
# expect {"fn": "sleep", "in_flight": true, "count": 1}
# expect {"fn": "wake", "parent": "", "count": 1}
# expect {"fn": "sink", "raised": "RuntimeError: sunk", "count": 101}
# expect {"fn": "brief", "count": 1200}
# expect {"fn": "leave", "raised": "exit: {:because, 88}"}
# expect-run {"fn": "fn", "result": "true", "count": 50}
