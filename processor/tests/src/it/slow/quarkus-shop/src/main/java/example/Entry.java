package example;

import io.quarkus.hibernate.reactive.panache.PanacheEntity;
import io.smallrye.mutiny.Uni;
import jakarta.persistence.Entity;

@Entity
public class Entry extends PanacheEntity {
    public int request;
    public String kind;
    public int amount;

    static Uni<Void> add(int request, String kind, int amount) {
        return of(request, kind, amount).persistAndFlush().replaceWithVoid();
    }

    static Entry of(int request, String kind, int amount) {
        Entry entry = new Entry();
        entry.request = request;
        entry.kind = kind;
        entry.amount = amount;
        return entry;
    }
}
