package example;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
public class Mailer {
    /** This is Spring's annotation. */
    @Async
    public CompletableFuture<String> send() {
        return completedFuture(Thread.currentThread().getName());
    }
}
