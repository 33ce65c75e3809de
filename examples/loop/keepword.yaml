version: 1
app: shop:answer
system_prompt: prompt.txt
cases: [cases.yaml]
