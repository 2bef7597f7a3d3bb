// Starts child processes that inherit nothing, and that can be kept from connecting anywhere but to one port.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    /// 0, or why the program could not be started.
    int error;
    pid_t id;
    /// For a confined child, what `hc_judge_connection` takes. -1 for any other, and if the system allows no filter.
    int requests;
} hc_child;

/// Starts `arguments[0]`, looked up in PATH, with three pipes' ends as its standard input, output and error.
///
/// `lifeline` is -1, or the reading end of a further pipe. The system kills the child once that pipe has no writer.
hc_child hc_spawn(char *const *arguments, char *const *environment, const int *pipes, int lifeline, bool is_confined);

/// Waits for a confined child's next `connect`. False once no process is left that could make one.
bool hc_await_connection(int requests);

/// Lets that `connect` go ahead only if it is to this port of 127.0.0.1, or is not to the network at all.
void hc_judge_connection(int requests, uint16_t port);
