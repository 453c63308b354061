package example;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.annotations.Async;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@EnableAsync
@RestController
@SpringBootApplication
public class Shop {
    private final Mailer mailer;

    public Shop(Mailer mailer) {
        this.mailer = mailer;
    }

    @Async
    @GetMapping("/order")
    public CompletableFuture<String> order(@RequestParam("item") String item) {
        await(sleep(0));
        String mailedOn = await(mailer.send());
        return completedFuture(item + " mailed on " + mailedOn + ", served on "
                + Thread.currentThread().getName());
    }
}
