defmodule Frame do
  @moduledoc false
  @compile options
  # The open calls of a process, the newest first.

  require Record

  @shared shared

  # `id` is nil while the call is only counted. The body is known by the name of its `closure`
  # alone, so that what it closes over can be collected. `flow` belongs to `Hooks`.
  Record.defrecord(:frame, ~w(height place function mfa closure values started id flow)a)

  @doc "The open calls, or `:quiet`. The owner is checked because libraries copy dictionaries."
  @spec open() :: [tuple] | :quiet
  def open do
    case :erlang.get(@shared) do
      {owner, calls} when owner == self() -> calls
      _none -> []
    end
  end

  @doc "Replaces the open calls."
  @spec keep([tuple] | :quiet) :: term
  def keep([]), do: :erlang.erase(@shared)
  def keep(calls), do: :erlang.put(@shared, {self(), calls})

  @doc "Runs code of the program's, such as an exception's `message/1`, without recording it."
  @spec quietly((() -> result)) :: result when result: term
  def quietly(work) do
    calls = open()
    keep(:quiet)

    try do
      work.()
    after
      keep(calls)
    end
  end
end
