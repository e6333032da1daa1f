// The pages work without this script; it adds the threshold slider and dropping a file anywhere.

const slider = document.getElementById("threshold");
if (slider) {
  const apply = () => {
    document.getElementById("threshold-value").value = slider.value;
    for (const scored of document.querySelectorAll("[data-score]")) {
      scored.classList.toggle("below", Number(scored.dataset.score) < slider.valueAsNumber);
    }
  };
  slider.addEventListener("input", apply);
  apply();
}

const form = document.getElementById("extract");
if (form) {
  const holdsFile = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => holdsFile(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    form.elements.file.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}
