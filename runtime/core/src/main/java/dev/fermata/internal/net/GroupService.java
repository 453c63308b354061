package dev.fermata.internal.net;

import static dev.fermata.Asyncio.done;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.LoopGroup;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.primitive.ApiAccess;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;

/**
 * Runs a server's handlers on the loops of a group, in turn. Each is a {@link Loop#call} from a task of the listener's
 * loop, which is how context, cancels and failures cross.
 */
final class GroupService {
    private final List<Loop> loops;
    private final Service service;

    /** Not {@link LoopGroup#next}, whose other callers could make the server skip the same loop every time. */
    private int next;

    GroupService(LoopGroup group, Service service) {
        loops = group.loops();
        this.service = service;
        if (loops.stream().noneMatch(GroupService::takesTasks)) {
            throw new RejectedExecutionException("The group is shutting down or has ended");
        }
    }

    private static boolean takesTasks(Loop loop) {
        return ApiAccess.get().schedulerOf(loop).inbox().accepts(Inbox.TASK);
    }

    /** Serves the socket on the next loop that takes it. If none does, none ever will, so it closes the server. */
    @Async
    Coroutine<Void> serve(Listener.Arrival socket, Acceptor server) {
        for (int tried = 0; tried < loops.size(); tried++) {
            Loop loop = loops.get(next);
            next = (next + 1) % loops.size();
            try {
                return loop.call(service.takeAndServe(socket));
            } catch (RejectedExecutionException refusal) {
                if (socket.isTaken()) {
                    // It is the handler's own failure.
                    throw refusal;
                }
            } catch (CancelledError cancel) {
                // The end of that loop has cancelled the handler, which is no failure of the server's.
                if (takesTasks(loop)) {
                    throw cancel;
                }
                return done();
            }
        }
        server.close();
        throw new RejectedExecutionException("The server on " + server.where
                + " has closed, since every loop of its group has ended. Close a server before its group.");
    }
}
