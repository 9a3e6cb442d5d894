# More files than one batch holds, and one too large to ride with the request.
for folder in $(seq 15); do
  mkdir -p "tree/$folder" && (cd "tree/$folder" && seq 20 | split -l 1)
done
seq 500000 >tree/streamed
play playbook.yml
play playbook.yml
echo x >tree/7/xaa
play playbook.yml
diff -r tree copied && diff -r tree mirrored && echo "the trees are the same"
