// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.Coroutine;
import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;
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
        class GetState extends StateMachine<Integer> {
            Permit slot;
            Timeout deadline;
            Throwable deadlineFailure;
            Integer returned;
            Integer save(Permit a, Timeout b, Throwable c, Integer d) { slot = a; deadline = b; deadlineFailure = c; returned = d; return null; }
            protected void release() { save(null, null, null, null); }
            protected StackTraceElement position() { return at("get", "Fetcher.java", 21, 22, 25, 27); }
        }
        @SuppressWarnings("fallthrough") Step<GetState, Integer> step = machine -> {
            Permit slot = machine.slot;
            Timeout deadline = machine.deadline;
            Throwable deadlineFailure = machine.deadlineFailure;
            Integer returned = machine.returned;
            Throwable slotFailure = null;
            switch (machine.resumePoint()) {
                case 0:
                    if (machine.suspendsOn(slots.acquire(), 1)) return machine.suspended(); // line 22
                case 1:
                    slot = machine.awaited();
            }
            try { // uses slot
                switch (machine.resumePoint()) {
                    case 0:
                        deadline = Timeout.after(timeout);
                    case 2:
                        try { // uses deadline
                            if (machine.isRunning()) {
                                HttpRequest request = HttpRequest.newBuilder(url).build();
                                if (machine.suspendsOn(machine.owned(machine.stage(http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))), 2)) return machine.save(slot, deadline, null, null); // line 25
                            }
                            returned = machine.<HttpResponse<Void>>awaited()
                                    .statusCode();
                        } catch (Throwable thrown) { deadlineFailure = thrown; }
                        if (machine.suspendsOn(machine.closeAsync(deadline, deadlineFailure), 3)) return machine.save(slot, null, deadlineFailure, returned); // line 27
                    case 3: default:
                        machine.awaited();
                        if (deadlineFailure != null) throw deadlineFailure;
                        return returned;
                }
            } catch (Throwable thrown) { throw slotFailure = thrown; }
            finally { if (machine.isRunning()) { machine.close(slot, slotFailure); } }
        };
        return StateMachine.of(new GetState(), step);
    }
}
