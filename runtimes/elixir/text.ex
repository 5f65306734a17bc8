defmodule Text do
  @moduledoc false
  @compile options
  # Cutting and escaping.

  @cut format[:CUT_MARKER]

  @doc "At most `limit` characters of `text`; a cut ends in an ellipsis."
  @spec clip(binary, pos_integer) :: binary
  def clip(text, limit) do
    if longer?(text, limit), do: take(text, limit - 1) <> @cut, else: text
  end

  @doc "Whether `text` has more than `limit` characters."
  @spec longer?(binary, non_neg_integer) :: boolean
  def longer?(text, limit), do: byte_size(text) > limit and bytes_after(text, limit) > 0

  @doc "The first `count` characters of `text`."
  @spec take(binary, non_neg_integer) :: binary
  def take(text, count) when byte_size(text) <= count, do: text
  def take(text, count), do: binary_part(text, 0, byte_size(text) - bytes_after(text, count))

  defp bytes_after(<<rest::binary>>, 0), do: byte_size(rest)
  defp bytes_after(<<_::utf8, rest::binary>>, count), do: bytes_after(rest, count - 1)
  defp bytes_after(<<_, rest::binary>>, count), do: bytes_after(rest, count - 1)
  defp bytes_after(<<>>, _count), do: 0

  @doc "The number of code points."
  @spec size(binary, non_neg_integer) :: non_neg_integer
  def size(text, count \\ 0)

  def size(<<four::32, rest::binary>>, count) when :erlang.band(four, 0x80808080) == 0,
    do: size(rest, count + 4)

  def size(<<_::utf8, rest::binary>>, count), do: size(rest, count + 1)
  def size(<<_, rest::binary>>, count), do: size(rest, count + 1)
  def size(<<>>, count), do: count

  @doc "`text` as the inside of a JSON string, cut to fit in `bytes`."
  @spec json(binary, integer) :: binary
  def json(text, bytes), do: hd(elem(fit([text], bytes), 1))

  @doc "The texts, the longest cut until all fit in `bytes` when escaped; and the same escaped."
  @spec fit([binary], integer) :: {[binary], [binary]}
  def fit(texts, bytes) do
    escaped = :lists.map(&escape/1, texts)

    with true <- :erlang.iolist_size(escaped) > bytes,
         longest when longest > 1 <- Enum.max([0 | Enum.map(texts, &size/1)]) do
      fit(Enum.map(texts, &clip(&1, div(longest * 7, 8))), bytes)
    else
      _fits -> {texts, escaped}
    end
  end

  @doc "A record's `key` with named texts, in about `bytes`. Nothing if there is no room."
  @spec object(String.t(), [{binary, binary}], integer) :: iodata
  def object(key, pairs, bytes) do
    {names, texts} = pairs |> Enum.take(max(div(bytes, 40), 0)) |> Enum.unzip()
    {_, names} = fit(names, div(bytes, 2))
    {_, texts} = fit(texts, bytes - :erlang.iolist_size(names) - 6 * length(names))
    fields = Enum.zip_with(names, texts, &[?", &1, ~S(":"), &2, ?"])
    if fields == [], do: [], else: [~s(,"#{key}":{), Enum.intersperse(fields, ?,), ?}]
  end

  @doc "Escapes that JSON and Elixir read alike."
  @spec escape(binary) :: binary
  def escape(text) do
    case plain_run(text, 0) do
      length when length == byte_size(text) -> text
      length -> IO.iodata_to_binary(escape(text, length))
    end
  end

  defp escape(text, length) when length == byte_size(text), do: text

  defp escape(text, length) do
    rest = binary_part(text, length + 1, byte_size(text) - length - 1)
    escaped = escape_byte(:binary.at(text, length))
    [binary_part(text, 0, length), escaped | escape(rest, plain_run(rest, 0))]
  end

  defguardp plain?(byte) when byte >= 32 and byte <= 126 and byte !== ?" and byte !== ?\\

  defp plain_run(<<a, b, c, d, rest::binary>>, length)
       when plain?(a) and plain?(b) and plain?(c) and plain?(d),
       do: plain_run(rest, length + 4)

  defp plain_run(<<byte, rest::binary>>, length) when plain?(byte),
    do: plain_run(rest, length + 1)

  defp plain_run(<<point::utf8, rest::binary>>, length) when point > 127,
    do: plain_run(rest, length + byte_size(<<point::utf8>>))

  defp plain_run(_rest, length), do: length

  defp escape_byte(?"), do: "\\\""
  defp escape_byte(?\\), do: "\\\\"
  defp escape_byte(?\n), do: "\\n"
  defp escape_byte(?\r), do: "\\r"
  defp escape_byte(?\t), do: "\\t"
  defp escape_byte(byte) when byte < 128, do: "\\u00" <> Base.encode16(<<byte>>)
  defp escape_byte(_not_utf8), do: "\\uFFFD"
end
