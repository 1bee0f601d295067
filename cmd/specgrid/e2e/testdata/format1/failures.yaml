# failures.db.gz holds a run of this study with BROKEN=references.
# The graphs are disjoint edges, whose eigenvalues are the same on every CPU.
name: failures
kind: estimation
seed: 1
replicates: {width: 0.4, max: 800}
n: 40
criteria: [l1-cdf]
reference: {graphs: 20}
models:
  - name: pairs
    parameters: [k]
    command:
      - sh
      - -c
      - |
        fail() { echo "$1" >&2; exit 1; }
        [ "$BROKEN" != start ] || fail 'no such package'
        while read -r size seed k; do
          seed=${seed#seed=} k=${k#k=}
          [ -z "$DRAWN" ] || echo "$k" >> "$DRAWN"
          # References have an even k, and cells an odd one.
          if [ $((k % 2)) = 1 ] && [ -n "$HOLD" ]; then
            while [ -e "$HOLD" ]; do touch "$HOLD.reached"; sleep 0.05; done
          fi
          [ -e "$MENDED" ] || case $BROKEN in
            draw) fail 'no such package' ;;
            references) [ $((k % 2)) = 1 ] || [ $((seed % 5)) -lt 3 ] || fail 'bad luck' ;;
            cell) [ "$k" != 5 ] && [ $((seed % 50)) != 0 ] || fail 'bad luck' ;;
          esac
          echo "graph $seed"
          i=$((k + seed % 5))
          while [ $((i -= 1)) -ge 0 ]; do echo $((2 * i)) $((2 * i + 1)); done
          echo end
        done
generate:
  - {model: pairs, k: [5, 7], fit: {k: [2, 4, 6, 8, 10]}}
