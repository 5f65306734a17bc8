# The libraries and plugins of fixtures/shop, so that its tests can run offline.
shop=$(dirname "${BASH_SOURCE[0]}")/fixtures/shop
if ! cmp -s "$shop/pom.xml" "$tools/java-shop/pom.xml" || [[ ! -d ~/.m2/repository/org/mockito ]]; then
  rm -rf "$tools/java-shop"
  cp -r "$shop" "$tools/java-shop"
  mvn -q -B -f "$tools/java-shop" test -Dtest='CartTest#deep' >/dev/null || { rm -r "$tools/java-shop"; false; }
fi
