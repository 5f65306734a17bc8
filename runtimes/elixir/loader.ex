# Under `run` the runtime is compiled once for all projects. The helper carries it, so that a
# release or an escript has it too. Another version of Elixir compiles it anew.
version = {System.version(), System.otp_release()}
source = Path.join(folder, "runtime.ex")

built =
  with {:ok, bytes} <- File.read(Path.join(folder, "built")),
       {^version, _} <- :erlang.binary_to_term(bytes) do
    bytes
  else
    _other ->
      with nil <- :persistent_term.get(OuroborosRun, nil) do
        compile = fn -> if File.exists?(source), do: Code.compile_file(source), else: [] end

        bytes =
          :erlang.term_to_binary({version, Task.await(Task.async(compile), :infinity)}, [
            :compressed
          ])

        :persistent_term.put(OuroborosRun, bytes)
        bytes
      end
  end

@built built
@folder folder
@on_load :start

@doc "Loads the runtime and follows tests."
@spec start() :: :ok
def start do
  if not :erlang.module_loaded(OuroborosRun) do
    {_version, modules} = :erlang.binary_to_term(@built)
    :code.atomic_load(for {module, bytes} <- modules, do: {module, ~c"ouroboros_runtime", bytes})
  end

  if :erlang.module_loaded(OuroborosRun), do: Tests.start(@folder)
  :ok
end

defmacro probe(what, code), do: Probes.expand(what, code, __MODULE__, __CALLER__)
defdelegate flag(tally, slot, position), to: Hooks
defdelegate step(tally, slot, position), to: Hooks
defdelegate branch(tally, slot, lines?, value), to: Hooks
