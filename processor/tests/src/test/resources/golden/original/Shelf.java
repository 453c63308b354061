import static dev.fermata.processor.fixture.Boxes.await;
import static dev.fermata.processor.fixture.Jobs.await;

import dev.fermata.annotations.Async;
import dev.fermata.processor.fixture.Box;
import dev.fermata.processor.fixture.Job;

abstract class Shelf {
    abstract Box<String> title(int id);

    abstract Job<Integer> stock(String title);

    @Async
    Box<String> label(int id) {
        String title = await(title(id));
        return Box.of(title + ": " + await(stock(title)));
    }

    @Async
    Job<Integer> count(int id) {
        return stock(await(title(id)));
    }
}
