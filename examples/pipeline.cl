// Three kernels that run at the same time and stream numbers through two small pipes. A kernel
// that retries on a full or empty pipe gives way to the others, so this works on one core too.
//
//     brood run examples/pipeline.cl --together -k count -k keep_primes -k collect \
//         limit=100 numbers=pipe:4 primes=pipe:4 found=zeros:25 room=25

#define END 0

void send(write_only pipe uint to, uint packet) {
    while (write_pipe(to, &packet) != 0) {
    }
}

uint receive(read_only pipe uint from) {
    uint packet;
    while (read_pipe(from, &packet) != 0) {
    }
    return packet;
}

bool is_prime(uint number) {
    for (uint divisor = 2; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

kernel void count(uint limit, write_only pipe uint numbers) {
    for (uint number = 2; number < limit; number++)
        send(numbers, number);
    send(numbers, END);
}

kernel void keep_primes(read_only pipe uint numbers, write_only pipe uint primes) {
    for (uint number; (number = receive(numbers)) != END;)
        if (is_prime(number))
            send(primes, number);
    send(primes, END);
}

kernel void collect(read_only pipe uint primes, global uint *found, uint room) {
    uint total = 0;
    for (uint prime; (prime = receive(primes)) != END; total++)
        if (total < room)
            found[total] = prime;
    printf("%u primes\n", total);
}
