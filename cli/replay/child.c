#include "replay/child.h"

#include "base/numbers.h"
#include "cli.h"
#include "files/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_S = 120, GLANCE_MS = 20, FIRST_FREE_HANDLE = 5 };

static bool is_program(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

bool replay_find_program(const char *name, char path[PATH_MAX])
{
    if (strchr(name, '/')) return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
    const char *folders = getenv("PATH");
    for (fw_span rest = fw_span_of(folders ? folders : ""), folder; fw_span_split(&rest, ':', &folder);)
        if (folder.size > 0 &&
            snprintf(path, PATH_MAX, "%.*s/%s", (int)folder.size, folder.at, name) < PATH_MAX &&
            is_program(path))
            return true;
    return false;
}

static int spawn(replay_child *child, const char *const *words, const char *folder, int socket)
{
    static const char *const HOMES[] = {"TMPDIR=", "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "XDG_DATA_HOME="};
    char homes[FW_COUNT(HOMES)][PATH_MAX + 32];
    size_t count = 0;
    while (environ[count]) count++;
    char **variables = calloc(count + FW_COUNT(HOMES) + 1, sizeof *variables), **next = variables;
    if (!variables) return ENOMEM;
    for (size_t i = 0; i < FW_COUNT(HOMES); i++)
        snprintf(*next++ = homes[i], sizeof *homes, "%s%s", HOMES[i], folder);
    for (char **ours = environ; *ours; ours++) {
        bool replaced = false;
        for (size_t i = 0; i < FW_COUNT(HOMES); i++)
            replaced |= strncmp(*ours, HOMES[i], strlen(HOMES[i])) == 0;
        if (!replaced) *next++ = *ours;
    }

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, child->log_path, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    for (int handle = STDERR_FILENO + 1; handle < FIRST_FREE_HANDLE; handle++)
        posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, handle);
    posix_spawnattr_t apart;
    posix_spawnattr_init(&apart);
    posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawn(&child->id, words[0], &files, &apart, (char *const *)words, variables);
    posix_spawnattr_destroy(&apart);
    posix_spawn_file_actions_destroy(&files);
    free(variables);
    return failure;
}

fw_status replay_child_start(replay_child *child, const char *name, const char *const *words,
                             const char *folder, fw_error *error)
{
    *child = (replay_child){.name = name};
    snprintf(child->log_path, sizeof child->log_path, "%s/%s.log", folder, name);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FW_FAIL(error, FW_ERR_SYSTEM, "cannot start %s: %s", name, strerror(errno));
    int failure = spawn(child, words, folder, ends[1]);
    close(ends[1]);
    child->socket = ends[0];
    if (!failure) return FW_OK;
    close(ends[0]);
    child->id = 0;
    return FW_FAIL(error, FW_ERR_SYSTEM, "cannot start %s (%s): %s", name, words[0], strerror(failure));
}

static fw_status report_death(const replay_child *child, fw_error *error)
{
    char tail[600] = "";
    FILE *log = fopen(child->log_path, "r");
    if (log && fseek(log, 1 - (long)sizeof tail, SEEK_END) != 0) rewind(log);
    size_t size = log ? fread(tail, 1, sizeof tail - 1, log) : 0;
    if (log) fclose(log);
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)tail[i] < ' ') tail[i] = ' ';
    fw_span words = fw_span_trim((fw_span){tail, size});
    return FW_FAIL(error, FW_ERR_SYSTEM, "%s has failed%s%.*s", child->name, words.size ? ": " : "",
                   (int)words.size, words.at);
}

static fw_status check_patience(const replay_child *child, int64_t since_ns, fw_error *error)
{
    if (cli_stopping()) return FW_FAIL(error, FW_ERR_SYSTEM, "interrupted, so there is no video");
    if (fw_now_ns() - since_ns < FW_SECONDS(PATIENCE_S)) return FW_OK;
    return FW_FAIL(error, FW_ERR_SYSTEM, "%s has not answered for %d s", child->name, PATIENCE_S);
}

static fw_status await(const replay_child *child, short events, fw_error *error)
{
    for (int64_t since_ns = fw_now_ns();;) {
        fw_status status = check_patience(child, since_ns, error);
        if (status != FW_OK ||
            poll(&(struct pollfd){.fd = child->socket, .events = events}, 1, GLANCE_MS) > 0)
            return status;
    }
}

fw_status replay_child_write(replay_child *child, const void *bytes, size_t size, fw_error *error)
{
    for (size_t done = 0; done < size;) {
        fw_status status = await(child, POLLOUT, error);
        if (status != FW_OK) return status;
        ssize_t sent =
            send(child->socket, (const char *)bytes + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN) return report_death(child, error);
        done += (size_t)fw_max(sent, 0);
    }
    return FW_OK;
}

fw_status replay_child_read(replay_child *child, void *bytes, size_t most, size_t *size, fw_error *error)
{
    fw_status status = await(child, POLLIN, error);
    ssize_t got = status == FW_OK ? read(child->socket, bytes, most) : 0;
    *size = (size_t)fw_max(got, 0);
    return status != FW_OK || got > 0 ? status : report_death(child, error);
}

fw_status replay_child_finish(replay_child *child, fw_error *error)
{
    shutdown(child->socket, SHUT_WR);
    siginfo_t ending = {0};
    /* It is left to be reaped, so that its id is not another's by the time that its group is killed. */
    for (int64_t since_ns = fw_now_ns();
         waitid(P_PID, (id_t)child->id, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && !ending.si_pid;) {
        fw_status status = check_patience(child, since_ns, error);
        if (status != FW_OK) return status;
        fw_sleep_until(fw_now_ns() + FW_MS(GLANCE_MS));
    }
    return ending.si_code == CLD_EXITED && ending.si_status == 0 ? FW_OK : report_death(child, error);
}

void replay_child_end(replay_child *child)
{
    if (!child->id) return;
    kill(-child->id, SIGKILL);
    waitpid(child->id, NULL, 0);
    close(child->socket);
    child->id = 0;
}
