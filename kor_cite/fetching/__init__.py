"""The `fetch` use case: complete a store from web services, asking only for what it lacks."""
