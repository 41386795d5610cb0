#!/bin/bash
# MiniZinc and Choco, an MCP client that is not ours, and the benchmark's peer.
set -euo pipefail

packages=()
command -v minizinc >/dev/null || packages+=(minizinc)
command -v java >/dev/null || packages+=(default-jre-headless)
command -v mvn >/dev/null || packages+=(maven)
if [ ${#packages[@]} -gt 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi

tools=$PWD/.tools/pricing
mkdir -p "$tools" .tools/bin
choco=4.10.14
jar=choco-parsers-$choco-jar-with-dependencies.jar
if [ ! -f "$tools/$jar" ]; then
  (cd "$tools" && mvn -q -B dependency:copy -Dartifact="org.choco-solver:choco-parsers:$choco:jar:jar-with-dependencies" -DoutputDirectory=.)
fi
cat >.tools/bin/fzn-choco <<SCRIPT
#!/bin/sh
exec java -XX:TieredStopAtLevel=1 -cp "\$(dirname "\$0")/../pricing/$jar" org.chocosolver.parser.flatzinc.ChocoFZN "\$@"
SCRIPT
chmod +x .tools/bin/fzn-choco

if [ ! -d "$tools/node_modules/pricing4ts" ] || [ ! -d "$tools/node_modules/@modelcontextprotocol/sdk" ]; then
  npm install --prefix "$tools" --no-audit --no-fund --ignore-scripts --save-exact \
    pricing4ts@0.9.5 js-yaml@4.1.0 @modelcontextprotocol/sdk@1.32.3
fi
