long turn_run(long (*function)(long), long calls)
{
    long sum = 0;
    while (calls--)
        sum = function(sum);
    return sum;
}
