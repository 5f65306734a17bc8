defmodule Hooks do
  @moduledoc false
  @compile options
  # Where `run` adds its probes. Code that is wrapped in place has none.

  import Frame

  defdelegate body(helper, site, mfa, values, body, meta), to: Rewrite, as: :recorded

  @spec enter(tuple, [tuple]) :: {boolean, tuple, nil, [tuple]}
  def enter(frame(function: %{sink: %{max_calls: limit}, counters: counters}) = call, calls),
    do: {limit == 0 or :atomics.add_get(counters, 2, 1) <= limit, call, nil, calls}

  @spec entry_keys(tuple, boolean, integer) :: []
  def entry_keys(_call, _late?, _room), do: []

  @spec leave(tuple, term, nil, integer) :: []
  def leave(_call, _outcome, _position, _room), do: []

  @spec wanted?([tuple]) :: true
  def wanted?(_calls), do: true

  @spec position() :: nil
  def position, do: nil

  @spec called_from(tuple) :: nil
  def called_from(_call), do: nil

  @spec resume(nil, atom) :: nil
  def resume(_position, _outcome), do: nil
end
