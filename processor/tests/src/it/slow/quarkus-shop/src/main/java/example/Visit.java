package example;

import jakarta.enterprise.context.RequestScoped;

@RequestScoped
class Visit {
    private int id;

    int id() {
        return id;
    }

    void begin(int id) {
        this.id = id;
    }
}
