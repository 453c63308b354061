package dev.fermata.internal.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A child and its descendants. It remembers those that it has signalled, since the system forgets whose an orphan was. */
final class ProcessTree {
    private static final long POLL_MILLIS = 5;

    /** Parents come first, so that a shell doesn't go on to its next command when the last one dies. */
    private volatile List<ProcessHandle> members;

    ProcessTree(ProcessHandle child) {
        members = List.of(child);
    }

    /** Uses handles, since {@link Process#destroy} would also close the pipes, which can block. */
    synchronized void signal(boolean kill) {
        Set<ProcessHandle> found = new LinkedHashSet<>();
        for (ProcessHandle member : members) {
            if (member.isAlive() && found.add(member)) {
                member.descendants().forEach(found::add);
            }
        }
        // One that refuses the signal is another user's, and waiting for it is of no use.
        found.removeIf(member -> !(kill ? member.destroyForcibly() : member.destroy()));
        members = List.copyOf(found);
    }

    boolean isEmpty() {
        return members.isEmpty();
    }

    /** Blocks until all that were signalled have ended. Only a parent can be told of that, so it polls. */
    void waitForEnd() throws InterruptedException {
        while (members.stream().anyMatch(ProcessTree::runs)) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** The JDK takes a zombie for alive, and in a container nobody may ever reap it. */
    private static boolean runs(ProcessHandle process) {
        try {
            String status = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
            return process.isAlive() && !status.startsWith(") Z", status.lastIndexOf(')'));
        } catch (IOException goneOrNotLinux) {
            return process.isAlive();
        }
    }
}
