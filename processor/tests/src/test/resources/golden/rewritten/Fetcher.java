// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

class Fetcher {
    private final HttpClient http = HttpClient.newHttpClient();
    private final AsyncSemaphore slots = new AsyncSemaphore(3);
    private final Duration timeout = Duration.ofSeconds(5);

    @Async
    Coroutine<Integer> get(URI url) throws IOException {
        return new GetState(this, url);
    }

    private Integer getStep(GetState state, URI url) throws Throwable {
        Permit slot = state.slot;
        Throwable slotFailure = null;
        if (state.reaches(1)) {
            // 22: await(slots.acquire())
            if (state.isRunning()) state.start(slots.acquire());
            if (state.suspendsAt(1)) return state.suspended();
            slot = state.awaited();
        }
        try { // uses slot
            Timeout deadline = state.isRunning() ? Timeout.after(timeout) : state.deadline;
            Throwable deadlineFailure = null;
            try { // uses deadline
                HttpRequest request = state.isRunning() ? HttpRequest.newBuilder(url).build() : null;
                // 25: await(http.sendAsync(request, HttpResponse.BodyHandlers ...
                if (state.isRunning()) {
                    state.start(StateMachine.owned(
                            state.stage(http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))));
                }
                if (state.suspendsAt(2)) {
                    state.slot = slot;
                    state.deadline = deadline;
                    return state.suspended();
                }
                return state.<HttpResponse<Void>>awaited()
                        .statusCode();
            } catch (Throwable thrown) {
                throw deadlineFailure = thrown;
            } finally {
                state.closeTimeout(deadline, deadlineFailure);
            }
        } catch (Throwable thrown) {
            throw slotFailure = thrown;
        } finally {
            state.close(slot, slotFailure);
        }
    }

    private static final class GetState extends StateMachine<Integer> {
        Fetcher self;
        URI url;
        Permit slot;
        Timeout deadline;

        GetState(Fetcher self, URI url) {
            super(FORMAT);
            this.self = self;
            this.url = url;
        }

        public Object run() throws Throwable {
            return self.getStep(this, url);
        }

        // The same as the inherited method. A copy in each class lets the JIT inline through awaits.
        public void start(Awaitable<?> awaitable) throws Throwable {
            if (awaitable instanceof StateMachine<?> callee && calls(callee)) {
                try {
                    returned(callee, callee.run());
                } catch (Throwable failure) {
                    throw failed(callee, failure);
                }
            } else {
                waitFor(awaitable);
            }
        }

        protected void dropArguments() { self = null; url = null; }
        protected void dropVariables() { slot = null; deadline = null; }
        protected StackTraceElement position() { return at("get", "Fetcher.java", 21, 22, 25); }
    }
}
