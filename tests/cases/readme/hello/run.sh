# needs: cargo
cp -r "$CHECKOUT/examples/hello" .
rm -rf hello/scratch
play -i localhost, hello/site.yml
play -i localhost, hello/site.yml
grep worker hello/scratch/app.conf
wc -l <hello/scratch/reloads.log
