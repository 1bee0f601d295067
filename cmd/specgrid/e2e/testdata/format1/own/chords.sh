# A path with a chord from about one vertex in `every`.
while read -r n seed every; do
	n=${n#n=} seed=${seed#seed=} every=${every#every=}
	echo "graph $seed"
	v=1
	while [ $v -lt "$n" ]; do
		echo "$((v - 1)) $v"
		seed=$((seed * 48271 % 2147483647))
		[ $v -gt 1 ] && [ $((seed % every)) = 0 ] && echo "$((seed / 7 % (v - 1))) $v"
		v=$((v + 1))
	done
	echo end
done
